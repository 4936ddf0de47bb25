#include "os/symbols/dwarf_reader.h"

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

static uint64_t read_septets(struct dwarf_reader *reader, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = dwarf_read_byte(reader);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (!(byte & 0x80))
            return is_signed && (byte & 0x40) ? value | ~UINT64_C(0x7F) << shift : value;
    }
    reader->has_failed = true;
    return 0;
}

uint64_t dwarf_read_unsigned(struct dwarf_reader *reader)
{
    return read_septets(reader, false);
}

int64_t dwarf_read_signed(struct dwarf_reader *reader)
{
    return (int64_t)read_septets(reader, true);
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
