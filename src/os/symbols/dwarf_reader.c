#include "os/symbols/dwarf_reader.h"

#include "os/leb128.h"
#include "os/symbols/elf_image.h"

/* In place of a length: the unit's lengths and offsets have 64 bits. */
#define LONG_FORMAT UINT32_MAX

void dwarf_reader_start(struct dwarf_reader *reader, int file, uint64_t position, uint64_t bytes)
{
    reader->file = file;
    reader->has_failed = false;
    reader->position = position;
    reader->end = position + bytes;
    reader->window_bytes = 0;
}

bool dwarf_reader_fill(struct dwarf_reader *reader)
{
    size_t bytes = min_size(sizeof reader->window, excess(reader->end, reader->position));
    reader->has_failed =
        reader->has_failed || !bytes || !elf_read(reader->file, reader->position, reader->window, bytes);
    reader->window_position = reader->position;
    reader->window_bytes = reader->has_failed ? 0 : bytes;
    return !reader->has_failed;
}

uint64_t dwarf_read_fixed(struct dwarf_reader *reader, size_t size_bytes)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size_bytes; i++)
        value |= (uint64_t)dwarf_read_byte(reader) << (8 * i);
    return value;
}

static uint8_t next_byte(void *reader)
{
    return dwarf_read_byte(reader);
}

uint64_t dwarf_read_unsigned(struct dwarf_reader *reader)
{
    return leb128_read(next_byte, reader, false, &reader->has_failed);
}

int64_t dwarf_read_signed(struct dwarf_reader *reader)
{
    return (int64_t)leb128_read(next_byte, reader, true, &reader->has_failed);
}

void dwarf_skip(struct dwarf_reader *reader, uint64_t bytes)
{
    if (bytes > excess(reader->end, reader->position))
        reader->has_failed = true;
    else
        reader->position += bytes;
}

size_t dwarf_skip_text(struct dwarf_reader *reader)
{
    size_t length = 0;
    while (dwarf_read_byte(reader))
        length++;
    return length;
}

uint64_t dwarf_read_unit_end(struct dwarf_reader *reader, uint8_t *offset_bytes)
{
    uint64_t bytes = dwarf_read_fixed(reader, sizeof(uint32_t));
    *offset_bytes = bytes == LONG_FORMAT ? sizeof(uint64_t) : sizeof(uint32_t);
    if (bytes == LONG_FORMAT)
        bytes = dwarf_read_fixed(reader, sizeof(uint64_t));
    reader->has_failed |= bytes > excess(reader->end, reader->position);
    return reader->position + bytes;
}
