/* Runs DWARF's call frame instructions, for the three registers that lead from frame to frame. */
#include "os/unwind/frame_rule.h"

#include "os/unwind/frame_table.h"

#include <stddef.h>
#include <string.h>
#include <ucontext.h>

enum instruction {
    CFA_NOP = 0x00,
    CFA_ADVANCE_LOC1 = 0x02,
    CFA_ADVANCE_LOC2 = 0x03,
    CFA_ADVANCE_LOC4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_SAME_VALUE = 0x08,
    CFA_REGISTER = 0x09,
    CFA_REMEMBER_STATE = 0x0A,
    CFA_RESTORE_STATE = 0x0B,
    CFA_DEF_CFA = 0x0C,
    CFA_DEF_CFA_REGISTER = 0x0D,
    CFA_DEF_CFA_OFFSET = 0x0E,
    CFA_DEF_CFA_EXPRESSION = 0x0F,
    CFA_EXPRESSION = 0x10,
    CFA_OFFSET_EXTENDED_SF = 0x11,
    CFA_DEF_CFA_SF = 0x12,
    CFA_DEF_CFA_OFFSET_SF = 0x13,
    CFA_VAL_OFFSET = 0x14,
    CFA_VAL_OFFSET_SF = 0x15,
    CFA_VAL_EXPRESSION = 0x16,
    CFA_GNU_ARGS_SIZE = 0x2E,
    /* These three have an operand in their low bits. */
    CFA_ADVANCE_LOC = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xC0,
    CFA_OPERAND_MASK = 0x3F,
};

enum operation {
    OP_DEREF = 0x06,
    OP_AND = 0x1A,
    OP_PLUS = 0x22,
    OP_SHL = 0x24,
    OP_GE = 0x2A,
    OP_LIT0 = 0x30,
    OP_BREG0 = 0x70,
};

enum column {
    COLUMN_RBP = 6,
    COLUMN_RSP = 7,
    COLUMN_RIP = 16,
    COLUMN_UNKNOWN = UINT8_MAX
};

/* A saved register's place is an offset from the caller's stack pointer, or one of these. */
enum {
    PLACE_UNCHANGED = FRAME_POINTER_UNCHANGED,
    PLACE_LOST = FRAME_POINTER_LOST,
    PLACE_AT_FRAME_POINTER = 2,
};

/* Compilers remember one row at a time. */
enum {
    MOST_REMEMBERED_ROWS = 4
};

/* The caller's stack pointer is base + offset, or is stored there if `is_indirect`. */
struct row {
    int32_t offset_bytes;
    uint8_t base;
    bool is_indirect;
    int16_t frame_pointer_place;
    int16_t return_address_place;
};

struct machine {
    const struct frame_description *description;
    uintptr_t location, target;
    struct row row, first_row;
    struct row remembered[MOST_REMEMBERED_ROWS];
    size_t remembered_count;
};

static void set_place(struct row *row, uint64_t column, int16_t place)
{
    if (column == COLUMN_RBP)
        row->frame_pointer_place = place;
    else if (column == COLUMN_RIP)
        row->return_address_place = place;
}

static int64_t data_bytes(const struct machine *machine, uint64_t units)
{
    return (int64_t)(units * (uint64_t)machine->description->data_unit_bytes);
}

static void save(struct machine *machine, uint64_t column, uint64_t units)
{
    int64_t offset = data_bytes(machine, units);
    bool fits = offset && offset % 8 == 0 && offset == (int16_t)offset;
    set_place(&machine->row, column, fits ? offset : PLACE_LOST);
}

static void restore(struct machine *machine, uint64_t column)
{
    const struct row *first = &machine->first_row;
    set_place(&machine->row, column,
              column == COLUMN_RBP ? first->frame_pointer_place : first->return_address_place);
}

static void save_by_expression(struct row *row, uint64_t column, struct frame_bytes expression)
{
    bool is_at_frame_pointer = frame_read_byte(&expression) == OP_BREG0 + COLUMN_RBP &&
                               frame_read_signed(&expression) == 0 && !frame_has_more(&expression);
    set_place(row, column, is_at_frame_pointer ? PLACE_AT_FRAME_POINTER : PLACE_LOST);
}

static void set_base(struct row *row, uint64_t column)
{
    row->base = column < COLUMN_RIP ? column : COLUMN_UNKNOWN;
    row->is_indirect = false;
}

static void set_offset(struct row *row, int64_t offset_bytes)
{
    row->offset_bytes = (int32_t)offset_bytes;
    if (row->offset_bytes != offset_bytes)
        row->base = COLUMN_UNKNOWN;
}

/* Linkers describe all stubs of a PLT at once: from some place in each 16 bytes on, a word is pushed.
 * Returns that place, or -1 for any other expression. */
static int stub_push_place(struct frame_bytes rest)
{
    static const uint8_t head[] = {OP_BREG0 + COLUMN_RIP, 0, OP_LIT0 + 15, OP_AND};
    static const uint8_t tail[] = {OP_GE, OP_LIT0 + 3, OP_SHL, OP_PLUS};
    if (rest.end - rest.next != sizeof head + 1 + sizeof tail || memcmp(rest.next, head, sizeof head) != 0 ||
        memcmp(rest.end - sizeof tail, tail, sizeof tail) != 0)
        return -1;
    return rest.next[sizeof head] - OP_LIT0;
}

static void set_base_by_expression(struct machine *machine, struct frame_bytes expression)
{
    struct row *row = &machine->row;
    set_base(row, (uint64_t)frame_read_byte(&expression) - OP_BREG0);
    set_offset(row, frame_read_signed(&expression));
    int push_place = stub_push_place(expression);
    if (push_place >= 0)
        set_offset(row, (int64_t)row->offset_bytes + ((int)(machine->target % 16) >= push_place ? 8 : 0));
    else if (frame_read_byte(&expression) == OP_DEREF && !frame_has_more(&expression))
        row->is_indirect = true;
    else
        row->base = COLUMN_UNKNOWN;
}

static void advance(struct machine *machine, uint64_t units)
{
    machine->location += units * machine->description->code_unit_bytes;
}

/* The instructions whose first operand is a register. False for an unknown one. */
static bool execute_on_column(struct machine *machine, uint8_t instruction, struct frame_bytes *program)
{
    struct row *row = &machine->row;
    uint64_t column = frame_read_unsigned(program);
    switch (instruction) {
    case CFA_OFFSET_EXTENDED:
        save(machine, column, frame_read_unsigned(program));
        return true;
    case CFA_OFFSET_EXTENDED_SF:
        save(machine, column, frame_read_signed(program));
        return true;
    case CFA_RESTORE_EXTENDED:
        restore(machine, column);
        return true;
    case CFA_SAME_VALUE:
        set_place(row, column, PLACE_UNCHANGED);
        return true;
    case CFA_UNDEFINED:
        set_place(row, column, PLACE_LOST);
        return true;
    case CFA_REGISTER:
    case CFA_VAL_OFFSET:
    case CFA_VAL_OFFSET_SF:
        frame_read_unsigned(program);
        set_place(row, column, PLACE_LOST);
        return true;
    case CFA_VAL_EXPRESSION:
        frame_read_block(program);
        set_place(row, column, PLACE_LOST);
        return true;
    case CFA_EXPRESSION:
        save_by_expression(row, column, frame_read_block(program));
        return true;
    case CFA_DEF_CFA:
        set_base(row, column);
        set_offset(row, (int64_t)frame_read_unsigned(program));
        return true;
    case CFA_DEF_CFA_SF:
        set_base(row, column);
        set_offset(row, data_bytes(machine, frame_read_signed(program)));
        return true;
    case CFA_DEF_CFA_REGISTER:
        set_base(row, column);
        return true;
    default:
        return false;
    }
}

static bool execute(struct machine *machine, struct frame_bytes *program)
{
    uint8_t instruction = frame_read_byte(program);
    uint8_t operand = instruction & CFA_OPERAND_MASK;
    switch (instruction > CFA_OPERAND_MASK ? instruction - operand : instruction) {
    case CFA_NOP:
        return true;
    case CFA_ADVANCE_LOC:
        advance(machine, operand);
        return true;
    case CFA_ADVANCE_LOC1:
    case CFA_ADVANCE_LOC2:
    case CFA_ADVANCE_LOC4:
        advance(machine, frame_read_fixed(program, (size_t)1 << (instruction - CFA_ADVANCE_LOC1)));
        return true;
    case CFA_OFFSET:
        save(machine, operand, frame_read_unsigned(program));
        return true;
    case CFA_RESTORE:
        restore(machine, operand);
        return true;
    case CFA_REMEMBER_STATE:
        if (machine->remembered_count == MOST_REMEMBERED_ROWS)
            return false;
        machine->remembered[machine->remembered_count++] = machine->row;
        return true;
    case CFA_RESTORE_STATE:
        if (!machine->remembered_count)
            return false;
        machine->row = machine->remembered[--machine->remembered_count];
        return true;
    case CFA_DEF_CFA_OFFSET:
        set_offset(&machine->row, (int64_t)frame_read_unsigned(program));
        return true;
    case CFA_DEF_CFA_OFFSET_SF:
        set_offset(&machine->row, data_bytes(machine, frame_read_signed(program)));
        return true;
    case CFA_DEF_CFA_EXPRESSION:
        set_base_by_expression(machine, frame_read_block(program));
        return true;
    case CFA_GNU_ARGS_SIZE:
        frame_read_unsigned(program);
        return true;
    default:
        return execute_on_column(machine, instruction, program);
    }
}

static bool run(struct machine *machine, struct frame_bytes program)
{
    while (frame_has_more(&program) && machine->location <= machine->target)
        if (!execute(machine, &program))
            return false;
    return !program.has_failed;
}

static enum frame_kind kind_of(const struct row *row, bool is_signal)
{
    if (is_signal && row->is_indirect && row->base == COLUMN_RSP &&
        row->offset_bytes == offsetof(ucontext_t, uc_mcontext.gregs[REG_RSP]))
        return FRAME_SIGNAL;
    if (row->return_address_place != -(int)sizeof(uintptr_t))
        return FRAME_LAST;
    if (row->is_indirect)
        return row->base == COLUMN_RBP && row->frame_pointer_place == PLACE_AT_FRAME_POINTER ? FRAME_REALIGNED
                                                                                             : FRAME_LAST;
    if (row->base == COLUMN_RSP)
        return FRAME_FROM_STACK_POINTER;
    return row->base == COLUMN_RBP ? FRAME_FROM_FRAME_POINTER : FRAME_LAST;
}

struct frame_rule frame_rule_at(const struct frame_description *description, uintptr_t address)
{
    struct machine machine = {.description = description,
                              .location = description->code_start,
                              .target = address,
                              .row.base = COLUMN_UNKNOWN};
    if (address - description->code_start >= description->code_bytes ||
        !run(&machine, description->common_program))
        return (struct frame_rule){0};
    machine.first_row = machine.row;
    if (!run(&machine, description->program))
        return (struct frame_rule){0};
    int16_t place = machine.row.frame_pointer_place;
    return (struct frame_rule){.kind = kind_of(&machine.row, description->is_signal),
                               .frame_pointer_offset_bytes =
                                   place == PLACE_AT_FRAME_POINTER ? PLACE_LOST : place,
                               .offset_bytes = machine.row.offset_bytes};
}
