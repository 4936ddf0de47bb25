/* The special forms that bind variables. */
#include "compiler.h"

/* Each binding is a name and from one to `most_expressions` expressions. */
static value checked_bindings(value bindings, int64_t most_expressions)
{
    check_length(bindings, 0, UNLIMITED);
    for (value rest = bindings; rest != NIL; rest = cdr(rest))
        check_length(car(rest), 2, 1 + most_expressions);
    return bindings;
}

static void push_initial_values(struct unit *unit, value bindings)
{
    for (; bindings != NIL; bindings = cdr(bindings))
        compile(unit, second(car(bindings)), false);
}

static void bind_all(struct unit *unit, value bindings, size_t slot)
{
    for (; bindings != NIL; bindings = cdr(bindings))
        bind_variable(unit, car(car(bindings)), slot++);
}

static void compile_named_let(struct unit *unit, value name, value bindings, value body, bool is_tail)
{
    size_t procedure_slot = unit->depth;
    declare_variable(unit, name);
    compile_procedure(unit, name, bindings, true, body);
    emit_assignment(unit, name, OP_DEFINE);
    emit_reference(unit, name);
    close_scope(unit, procedure_slot);
    push_initial_values(unit, bindings);
    emit_call(unit, procedure_slot, is_tail);
}

void compile_let(struct unit *unit, value operands, bool is_tail)
{
    if (is_symbol(car(operands))) {
        compile_named_let(unit, car(operands), checked_bindings(second(operands), 1), cdr(cdr(operands)),
                          is_tail);
        return;
    }
    size_t first_slot = unit->depth;
    value bindings = checked_bindings(car(operands), 1);
    push_initial_values(unit, bindings);
    bind_all(unit, bindings, first_slot);
    compile_body(unit, cdr(operands), is_tail);
    close_scope(unit, first_slot);
}

void compile_sequential_let(struct unit *unit, value operands, bool is_tail)
{
    size_t first_slot = unit->depth;
    for (value rest = checked_bindings(car(operands), 1); rest != NIL; rest = cdr(rest)) {
        compile(unit, second(car(rest)), false);
        bind_variable(unit, car(car(rest)), unit->depth - 1);
    }
    compile_body(unit, cdr(operands), is_tail);
    close_scope(unit, first_slot);
}

void compile_letrec(struct unit *unit, value operands, bool is_tail)
{
    size_t first_slot = unit->depth;
    value bindings = checked_bindings(car(operands), 1);
    for (value rest = bindings; rest != NIL; rest = cdr(rest))
        declare_variable(unit, car(car(rest)));
    for (value rest = bindings; rest != NIL; rest = cdr(rest)) {
        compile(unit, second(car(rest)), false);
        emit_assignment(unit, car(car(rest)), OP_DEFINE);
    }
    compile_body(unit, cdr(operands), is_tail);
    close_scope(unit, first_slot);
}

/* All steps are computed before any variable changes. */
static void compile_steps(struct unit *unit, value bindings, size_t first_slot)
{
    size_t end_slot = unit->depth;
    for (; bindings != NIL; bindings = cdr(bindings)) {
        value step = cdr(cdr(car(bindings)));
        compile(unit, car(step != NIL ? step : car(bindings)), false);
    }
    while (end_slot > first_slot)
        emit(unit, OP_SET_LOCAL, --end_slot);
}

void compile_do(struct unit *unit, value operands, bool is_tail)
{
    size_t first_slot = unit->depth;
    value bindings = checked_bindings(car(operands), 2);
    value ending = second(operands);
    check_length(ending, 1, UNLIMITED);
    push_initial_values(unit, bindings);

    /* Binding is inside the loop, because each round has boxes of its own. */
    size_t start = unit->instructions.count;
    struct label round = {0}, end = {0};
    bind_all(unit, bindings, first_slot);
    compile(unit, car(ending), false);
    emit_jump(unit, OP_JUMP_IF_FALSE, &round);
    compile_sequence(unit, cdr(ending), is_tail);
    emit_jump(unit, OP_JUMP, &end);

    place_label(unit, &round);
    compile_sequence(unit, cdr(cdr(operands)), false);
    emit(unit, OP_POP, 0);
    compile_steps(unit, bindings, first_slot);
    emit(unit, OP_JUMP, -(intptr_t)(unit->instructions.count - start));

    place_label(unit, &end);
    close_scope(unit, first_slot);
}
