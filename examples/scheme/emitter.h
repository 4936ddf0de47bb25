/* The procedure that is being compiled: its instructions so far, and where its variables are. */
#ifndef SCHEME_EMITTER_H
#define SCHEME_EMITTER_H

#include "code.h"

struct variable {
    value name;
    size_t slot; /* in the frame, or in the closure */
    bool is_captured;
    bool is_boxed;
};

struct variables {
    ARRAY_MEMBERS(struct variable);
};

struct unit {
    struct unit *outer;
    struct {
        ARRAY_MEMBERS(struct instruction);
    } instructions;
    struct variables locals; /* the innermost last */
    struct variables captured;
    size_t return_slot;
    size_t depth; /* the words in the frame when the next instruction runs */
    size_t greatest_depth;
    bool is_built_in; /* then it keeps the globals that it sees now, whatever a program redefines */
};

/* Each of these keeps `depth` up to date. */
void emit(struct unit *unit, enum operation operation, intptr_t operand);
void emit_constant(struct unit *unit, value constant);
void emit_call(struct unit *unit, size_t procedure_slot, bool is_tail);
void emit_reference(struct unit *unit, value name);

/* Pops a value into a variable. `global_operation` is for the case that it is not a local one. */
void emit_assignment(struct unit *unit, value name, enum operation global_operation);

/* A place ahead. It starts as zero, and any number of jumps may lead to it, all at the same depth. */
struct label {
    size_t after_last_jump; /* each jump's operand holds the same for the one before it */
    size_t depth;
};

void emit_jump(struct unit *unit, enum operation operation, struct label *label);
void place_label(struct unit *unit, const struct label *label);

/* Gives a name to a slot that has its value, or to a new one that gets it later. */
void bind_variable(struct unit *unit, value name, size_t slot);
void declare_variable(struct unit *unit, value name);

/* Drops the slots from `first_slot` up and their names, but for the top value, which moves there. */
void close_scope(struct unit *unit, size_t first_slot);

bool is_lexical(const struct unit *unit, value name);

/* Ends the unit. If there is an outer one, that is made to push a closure of the code. */
const struct code *finish_unit(struct unit *unit, value name, bool takes_rest);

#endif
