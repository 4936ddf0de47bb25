#include "emitter.h"

#include "stack.h"

#include <string.h>

static void emit_counted(struct unit *unit, enum operation operation, size_t count, intptr_t operand)
{
    static const int depth_changes[OP_HALT + 1] = {
        [OP_IMMEDIATE] = 1, [OP_CONSTANT] = 1, [OP_LOCAL] = 1,      [OP_CAPTURED] = 1,
        [OP_GLOBAL] = 1,    [OP_CLOSURE] = 1,  [OP_SET_LOCAL] = -1, [OP_SET_GLOBAL] = -1,
        [OP_DEFINE] = -1,   [OP_SET_BOX] = -2, [OP_POP] = -1,       [OP_JUMP_IF_FALSE] = -1,
    };
    ARRAY_ADD(&unit->instructions, (struct instruction){operation, count, operand});
    unit->depth += depth_changes[operation] - count;
    if (unit->depth > unit->greatest_depth)
        unit->greatest_depth = unit->depth;
}

void emit(struct unit *unit, enum operation operation, intptr_t operand)
{
    emit_counted(unit, operation, 0, operand);
}

void emit_constant(struct unit *unit, value constant)
{
    if (tag_of(constant) == 0)
        emit(unit, OP_CONSTANT, add_constant(constant));
    else
        emit(unit, OP_IMMEDIATE, (intptr_t)constant);
}

void emit_call(struct unit *unit, size_t procedure_slot, bool is_tail)
{
    size_t count = unit->depth - procedure_slot - 1;
    if (is_tail)
        emit_counted(unit, OP_TAIL_CALL, count, unit->return_slot);
    else
        emit_counted(unit, OP_CALL, count, procedure_slot);
}

void emit_jump(struct unit *unit, enum operation operation, struct label *label)
{
    emit(unit, operation, label->after_last_jump);
    *label = (struct label){unit->instructions.count, unit->depth};
}

void place_label(struct unit *unit, const struct label *label)
{
    for (size_t after = label->after_last_jump; after > 0;) {
        struct instruction *jump = &unit->instructions.items[after - 1];
        size_t distance = unit->instructions.count - (after - 1);
        after = jump->operand;
        jump->operand = distance;
        unit->depth = label->depth;
    }
}

static void add_local(struct unit *unit, value name, size_t slot, bool is_boxed)
{
    if (!is_symbol(name))
        fail_on(name, "syntax error: not a variable's name");
    ARRAY_ADD(&unit->locals, (struct variable){.name = name, .slot = slot, .is_boxed = is_boxed});
    if (is_boxed)
        emit(unit, OP_BOX, slot);
}

void bind_variable(struct unit *unit, value name, size_t slot)
{
    add_local(unit, name, slot, is_symbol(name) && ((struct symbol *)name)->is_assigned);
}

void declare_variable(struct unit *unit, value name)
{
    emit(unit, OP_IMMEDIATE, 0);
    add_local(unit, name, unit->depth - 1, true);
}

void close_scope(struct unit *unit, size_t first_slot)
{
    while (unit->locals.count > 0 && unit->locals.items[unit->locals.count - 1].slot >= first_slot)
        unit->locals.count--;
    if (unit->depth > first_slot + 1)
        emit_counted(unit, OP_SLIDE, unit->depth - first_slot - 1, 0);
}

static const struct variable *search(const struct variables *variables, value name)
{
    for (size_t i = variables->count; i-- > 0;)
        if (variables->items[i].name == name)
            return &variables->items[i];
    return NULL;
}

bool is_lexical(const struct unit *unit, value name)
{
    while (unit && !search(&unit->locals, name))
        unit = unit->outer;
    return unit != NULL;
}

/* NULL for a global. A variable of an outer procedure is captured by each one in between. */
static const struct variable *resolve(struct unit *unit, value name)
{
    const struct variable *variable = search(&unit->locals, name);
    if (!variable)
        variable = search(&unit->captured, name);
    if (variable || !unit->outer)
        return variable;
    variable = resolve(unit->outer, name);
    if (!variable)
        return NULL;
    struct variable copy = {name, unit->captured.count, .is_captured = true, .is_boxed = variable->is_boxed};
    ARRAY_ADD(&unit->captured, copy);
    return &unit->captured.items[copy.slot];
}

/* Pushes what the variable's slot holds, which may be a box. */
static void emit_slot(struct unit *unit, const struct variable *variable)
{
    emit(unit, variable->is_captured ? OP_CAPTURED : OP_LOCAL, variable->slot);
}

void emit_reference(struct unit *unit, value name)
{
    const struct variable *variable = resolve(unit, name);
    const struct symbol *symbol = name;
    if (variable) {
        emit_slot(unit, variable);
        if (variable->is_boxed)
            emit(unit, OP_UNBOX, add_constant(name));
    } else if (unit->is_built_in && symbol->global) {
        emit_constant(unit, symbol->global);
    } else {
        emit(unit, OP_GLOBAL, add_constant(name));
    }
}

void emit_assignment(struct unit *unit, value name, enum operation global_operation)
{
    const struct variable *variable = resolve(unit, name);
    if (variable) {
        emit_slot(unit, variable);
        emit(unit, OP_SET_BOX, 0);
    } else {
        emit(unit, global_operation, add_constant(name));
    }
}

const struct code *finish_unit(struct unit *unit, value name, bool takes_rest)
{
    emit(unit, OP_RETURN, unit->return_slot);
    stack_reserve(unit->greatest_depth);

    size_t instruction_bytes = unit->instructions.count * sizeof(struct instruction);
    struct code *code = malloc(sizeof *code + instruction_bytes);
    if (!code)
        fail("out of memory");
    *code = (struct code){add_constant(name), unit->return_slot - 1 - takes_rest, takes_rest};
    memcpy(code->instructions, unit->instructions.items, instruction_bytes);

    if (unit->outer) {
        for (size_t i = 0; i < unit->captured.count; i++)
            emit_slot(unit->outer, resolve(unit->outer, unit->captured.items[i].name));
        emit_counted(unit->outer, OP_CLOSURE, unit->captured.count, (intptr_t)code);
    }
    free(unit->instructions.items);
    free(unit->locals.items);
    free(unit->captured.items);
    return code;
}
