/* The special forms that choose. */
#include "compiler.h"
#include "primitives.h"
#include "symbols.h"

void compile_if(struct unit *unit, value operands, bool is_tail)
{
    struct label otherwise = {0}, end = {0};
    compile(unit, car(operands), false);
    emit_jump(unit, OP_JUMP_IF_FALSE, &otherwise);
    compile(unit, second(operands), is_tail);
    emit_jump(unit, OP_JUMP, &end);
    place_label(unit, &otherwise);
    compile_sequence(unit, cdr(cdr(operands)), is_tail);
    place_label(unit, &end);
}

/* Jumps to `end` with the value of the sequence, unless the test is false. */
static void compile_guarded(struct unit *unit, value test, value sequence, bool is_tail, struct label *end)
{
    struct label otherwise = {0};
    compile(unit, test, false);
    emit_jump(unit, OP_JUMP_IF_FALSE, &otherwise);
    compile_sequence(unit, sequence, is_tail);
    emit_jump(unit, OP_JUMP, end);
    place_label(unit, &otherwise);
}

void compile_when(struct unit *unit, value operands, bool is_tail)
{
    struct label end = {0};
    compile_guarded(unit, car(operands), cdr(operands), is_tail, &end);
    emit_constant(unit, UNSPECIFIED);
    place_label(unit, &end);
}

void compile_unless(struct unit *unit, value operands, bool is_tail)
{
    struct label end = {0};
    compile_guarded(unit, car(operands), NIL, is_tail, &end);
    compile_sequence(unit, cdr(operands), is_tail);
    place_label(unit, &end);
}

void compile_and(struct unit *unit, value operands, bool is_tail)
{
    struct label failed = {0}, end = {0};
    for (; operands != NIL && cdr(operands) != NIL; operands = cdr(operands)) {
        compile(unit, car(operands), false);
        emit_jump(unit, OP_JUMP_IF_FALSE, &failed);
    }
    compile(unit, operands == NIL ? TRUE : car(operands), is_tail);
    emit_jump(unit, OP_JUMP, &end);
    place_label(unit, &failed);
    emit_constant(unit, FALSE);
    place_label(unit, &end);
}

static bool starts_with(const struct unit *unit, value list, const char *keyword)
{
    return list != NIL && is_named(car(list), keyword) && !is_lexical(unit, car(list));
}

/* Replaces the top value by the result of a clause that has been chosen for it. The consequent is empty,
 * which leaves the value, or a sequence, or => and a procedure to call with the value. */
static void compile_consequent(struct unit *unit, value consequent, bool is_tail)
{
    size_t slot = unit->depth - 1;
    if (starts_with(unit, consequent, "=>")) {
        check_length(consequent, 2, 2);
        compile(unit, second(consequent), false);
        emit(unit, OP_LOCAL, slot);
        emit_call(unit, slot + 1, is_tail);
    } else if (consequent != NIL) {
        compile_sequence(unit, consequent, is_tail);
    }
    close_scope(unit, slot);
}

/* Like compile_guarded, for a consequent that needs the value of the test. */
static void compile_kept_test(struct unit *unit, value test, value consequent, bool is_tail,
                              struct label *end)
{
    struct label otherwise = {0};
    compile(unit, test, false);
    emit(unit, OP_LOCAL, unit->depth - 1);
    emit_jump(unit, OP_JUMP_IF_FALSE, &otherwise);
    compile_consequent(unit, consequent, is_tail);
    emit_jump(unit, OP_JUMP, end);
    place_label(unit, &otherwise);
    emit(unit, OP_POP, 0);
}

void compile_or(struct unit *unit, value operands, bool is_tail)
{
    struct label end = {0};
    for (; operands != NIL && cdr(operands) != NIL; operands = cdr(operands))
        compile_kept_test(unit, car(operands), NIL, is_tail, &end);
    compile(unit, operands == NIL ? FALSE : car(operands), is_tail);
    place_label(unit, &end);
}

/* Checks the first of the clauses, and says whether it is the else clause. */
static bool is_at_else(const struct unit *unit, value clauses)
{
    check_length(car(clauses), 1, UNLIMITED);
    bool is_else = starts_with(unit, car(clauses), "else");
    if (is_else && cdr(clauses) != NIL)
        fail_on(car(clauses), "syntax error: else must be the last clause");
    return is_else;
}

void compile_cond(struct unit *unit, value operands, bool is_tail)
{
    struct label end = {0};
    for (; operands != NIL && !is_at_else(unit, operands); operands = cdr(operands)) {
        value test = car(car(operands)), consequent = cdr(car(operands));
        if (consequent == NIL || starts_with(unit, consequent, "=>"))
            compile_kept_test(unit, test, consequent, is_tail, &end);
        else
            compile_guarded(unit, test, consequent, is_tail, &end);
    }
    compile_sequence(unit, operands == NIL ? NIL : cdr(car(operands)), is_tail);
    place_label(unit, &end);
}

void compile_case(struct unit *unit, value operands, bool is_tail)
{
    struct label end = {0};
    size_t key_slot = unit->depth;
    compile(unit, car(operands), false);
    value clauses = cdr(operands);
    for (; clauses != NIL && !is_at_else(unit, clauses); clauses = cdr(clauses)) {
        struct label otherwise = {0};
        check_length(car(car(clauses)), 0, UNLIMITED);
        emit_constant(unit, find_primitive("memv"));
        emit(unit, OP_LOCAL, key_slot);
        emit_constant(unit, car(car(clauses)));
        emit_call(unit, key_slot + 1, false);
        emit_jump(unit, OP_JUMP_IF_FALSE, &otherwise);
        compile_consequent(unit, cdr(car(clauses)), is_tail);
        emit_jump(unit, OP_JUMP, &end);
        place_label(unit, &otherwise);
    }
    if (clauses != NIL)
        compile_consequent(unit, cdr(car(clauses)), is_tail);
    else
        emit_constant(unit, UNSPECIFIED);
    close_scope(unit, key_slot);
    place_label(unit, &end);
}
