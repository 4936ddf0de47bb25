/* From data to code. The compiler never allocates in the heap, so nothing moves and it needs no roots. */
#ifndef SCHEME_COMPILER_H
#define SCHEME_COMPILER_H

#include "emitter.h"

/* Makes the keywords known. */
void compiler_start(void);

/* The code of a procedure without parameters. */
const struct code *compile_top_level(value form, bool is_built_in);

/* The rest is for the special forms. Whatever is compiled pushes one value. */

typedef void form_compiler(struct unit *unit, value operands, bool is_tail);

struct special_form {
    const char *keyword;
    form_compiler *compile;
    int64_t fewest_operands;
    int64_t most_operands;
};

form_compiler compile_let, compile_sequential_let, compile_letrec, compile_do;
form_compiler compile_if, compile_when, compile_unless, compile_and, compile_or, compile_cond, compile_case;
form_compiler compile_quasiquote;

void compile(struct unit *unit, value expression, bool is_tail);

/* Both take a list. A body may have definitions in it. */
form_compiler compile_sequence, compile_body;

/* With `are_bindings`, the parameters are the first items of the lists in `parameters`. */
void compile_procedure(struct unit *unit, value name, value parameters, bool are_bindings, value body);

/* Fails unless `form` is a list with that many items. */
void check_length(value form, int64_t fewest, int64_t most);

#define UNLIMITED INT64_MAX

static inline value second(value list)
{
    return car(cdr(list));
}

#endif
