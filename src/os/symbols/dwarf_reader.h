/* Reads a stretch of a file through a small window. */
#pragma once

#include "os/compiler.h"

#include <stdbool.h>
#include <stdint.h>

/* Enough to make the cost of a system call small beside that of decoding. */
#define DWARF_WINDOW_BYTES (8 * KIB)

/* `position` may be set at will. A read at or beyond `end` gives zero and sets `has_failed`. */
struct dwarf_reader {
    int file;
    bool has_failed;
    uint64_t position, end;
    uint64_t window_position, window_bytes;
    uint8_t window[DWARF_WINDOW_BYTES];
};

void dwarf_reader_start(struct dwarf_reader *reader, int file, uint64_t position, uint64_t bytes);

/* Moves the window to the position. */
bool dwarf_reader_fill(struct dwarf_reader *reader);

static inline uint8_t dwarf_read_byte(struct dwarf_reader *reader)
{
    if (UNLIKELY(reader->position - reader->window_position >= reader->window_bytes) &&
        !dwarf_reader_fill(reader))
        return 0;
    return reader->window[reader->position++ - reader->window_position];
}

uint64_t dwarf_read_fixed(struct dwarf_reader *reader, size_t size_bytes);

/* LEB128. */
uint64_t dwarf_read_unsigned(struct dwarf_reader *reader);
int64_t dwarf_read_signed(struct dwarf_reader *reader);

/* Only forwards, and not beyond the end. */
void dwarf_skip(struct dwarf_reader *reader, uint64_t bytes);

/* Returns the length of the text that it skips. */
size_t dwarf_skip_text(struct dwarf_reader *reader);

/* Reads the length that a unit begins with, which also tells the size of its offsets. */
uint64_t dwarf_read_unit_end(struct dwarf_reader *reader, uint8_t *offset_bytes);

/* Linkers leave the description of code that they have discarded, at the lowest or highest addresses. */
static inline bool dwarf_is_discarded_address(uint64_t address)
{
    return !address || address >= UINT64_MAX - 1;
}
