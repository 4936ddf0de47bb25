/* One compilation unit's part of .debug_line, in DWARF 2 to 5: a program whose output is a table of rows. */
#pragma once

#include "os/symbols/dwarf_reader.h"

/* Positions are in the file. */
struct line_unit {
    uint64_t files_position; /* of the tables of folders and files */
    uint64_t program_position;
    uint64_t end;
    uint16_t version;
    uint8_t offset_bytes;
    uint8_t instruction_bytes;
    int8_t line_base;
    uint8_t line_range;
    uint8_t opcode_base;
    uint8_t operand_counts[UINT8_MAX];
};

/* It holds from its address up to that of the next row of its sequence. */
struct line_row {
    uint64_t address;
    uint32_t file, line;
};

#define LINE_FIRST_ROW ((struct line_row){.file = 1, .line = 1})

enum line_step {
    LINE_ROW,
    LINE_SEQUENCE_END, /* only the address counts, and LINE_FIRST_ROW is what the next sequence starts from */
    LINE_PROGRAM_END,
};

/* Reads the header at the reader's position. Even for one that it cannot use, `end` is where the next unit
 * begins, unless the reader has failed. */
bool line_unit_read(struct dwarf_reader *reader, struct line_unit *unit);

/* Runs the program from the reader's position until it has changed `row` into the next one. */
enum line_step line_program_step(struct dwarf_reader *reader, const struct line_unit *unit,
                                 struct line_row *row);
