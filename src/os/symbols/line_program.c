#include "os/symbols/line_program.h"

enum opcode {
    OPCODE_EXTENDED = 0,
    OPCODE_COPY = 1,
    OPCODE_ADVANCE_ADDRESS = 2,
    OPCODE_ADVANCE_LINE = 3,
    OPCODE_SET_FILE = 4,
    OPCODE_ADD_CONSTANT = 8,
    OPCODE_ADD_FIXED = 9,
};

enum extended_opcode {
    EXTENDED_END_SEQUENCE = 1,
    EXTENDED_SET_ADDRESS = 2,
};

bool line_unit_read(struct dwarf_reader *reader, struct line_unit *unit)
{
    unit->end = dwarf_read_unit_end(reader, &unit->offset_bytes);
    unit->version = (uint16_t)dwarf_read_fixed(reader, sizeof(uint16_t));
    if (unit->version < 2 || unit->version > 5)
        return false;
    /* The sizes of an address and of a segment selector. */
    dwarf_skip(reader, unit->version >= 5 ? 2 : 0);
    uint64_t header_bytes = dwarf_read_fixed(reader, unit->offset_bytes);
    if (header_bytes > excess(unit->end, reader->position))
        return false;
    unit->program_position = reader->position + header_bytes;
    unit->instruction_bytes = dwarf_read_byte(reader);
    /* The operations in an instruction, and whether rows begin statements. */
    dwarf_skip(reader, unit->version >= 4 ? 2 : 1);
    unit->line_base = (int8_t)dwarf_read_byte(reader);
    unit->line_range = dwarf_read_byte(reader);
    unit->opcode_base = dwarf_read_byte(reader);
    for (size_t opcode = 1; opcode < unit->opcode_base; opcode++)
        unit->operand_counts[opcode] = dwarf_read_byte(reader);
    unit->files_position = reader->position;
    return !reader->has_failed && unit->line_range && unit->opcode_base;
}

static uint64_t special_advance_bytes(const struct line_unit *unit, uint8_t opcode)
{
    return (uint64_t)((opcode - unit->opcode_base) / unit->line_range) * unit->instruction_bytes;
}

/* Returns whether it ends a sequence. */
static bool run_extended(struct dwarf_reader *reader, struct line_row *row)
{
    uint64_t operand_bytes = dwarf_read_unsigned(reader) - 1;
    uint8_t opcode = dwarf_read_byte(reader);
    if (opcode == EXTENDED_SET_ADDRESS && operand_bytes <= sizeof row->address)
        row->address = dwarf_read_fixed(reader, operand_bytes);
    else
        dwarf_skip(reader, operand_bytes);
    return opcode == EXTENDED_END_SEQUENCE;
}

enum line_step line_program_step(struct dwarf_reader *reader, const struct line_unit *unit,
                                 struct line_row *row)
{
    while (reader->position < unit->end && !reader->has_failed) {
        uint8_t opcode = dwarf_read_byte(reader);
        if (opcode >= unit->opcode_base) {
            row->address += special_advance_bytes(unit, opcode);
            row->line += (uint32_t)(unit->line_base + (opcode - unit->opcode_base) % unit->line_range);
            return LINE_ROW;
        }
        switch (opcode) {
        case OPCODE_EXTENDED:
            if (run_extended(reader, row))
                return LINE_SEQUENCE_END;
            break;
        case OPCODE_COPY:
            return LINE_ROW;
        case OPCODE_ADVANCE_ADDRESS:
            row->address += dwarf_read_unsigned(reader) * unit->instruction_bytes;
            break;
        case OPCODE_ADVANCE_LINE:
            row->line += (uint32_t)dwarf_read_signed(reader);
            break;
        case OPCODE_SET_FILE:
            row->file = (uint32_t)dwarf_read_unsigned(reader);
            break;
        case OPCODE_ADD_CONSTANT:
            row->address += special_advance_bytes(unit, UINT8_MAX);
            break;
        case OPCODE_ADD_FIXED:
            row->address += dwarf_read_fixed(reader, sizeof(uint16_t));
            break;
        default:
            for (size_t i = 0; i < unit->operand_counts[opcode]; i++)
                dwarf_read_unsigned(reader);
        }
    }
    return LINE_PROGRAM_END;
}
