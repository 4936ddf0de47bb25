#include "compiler.h"

#include "symbols.h"

static form_compiler compile_define, compile_lambda;

void check_length(value form, int64_t fewest, int64_t most)
{
    int64_t length = list_length(form);
    if (length < fewest || length > most)
        fail_on(form, "syntax error: malformed");
}

/* NULL unless the expression is a special form, which then has a permitted number of operands. */
static form_compiler *compiler_for(const struct unit *unit, value expression)
{
    if (!is_pair(expression) || !is_symbol(car(expression)))
        return NULL;
    const struct special_form *form = ((struct symbol *)car(expression))->form;
    if (!form || is_lexical(unit, car(expression)))
        return NULL;
    int64_t operands = list_length(cdr(expression));
    if (operands < form->fewest_operands || operands > form->most_operands)
        fail_on(expression, "syntax error: malformed %s", form->keyword);
    return form->compile;
}

void compile(struct unit *unit, value expression, bool is_tail)
{
    form_compiler *compile_form = compiler_for(unit, expression);
    if (compile_form == compile_define) {
        fail_on(expression, "syntax error: a definition where an expression belongs");
    } else if (compile_form) {
        compile_form(unit, cdr(expression), is_tail);
    } else if (is_pair(expression) || expression == NIL) {
        check_length(expression, 1, UNLIMITED);
        size_t procedure_slot = unit->depth;
        for (; expression != NIL; expression = cdr(expression))
            compile(unit, car(expression), false);
        emit_call(unit, procedure_slot, is_tail);
    } else if (is_symbol(expression)) {
        emit_reference(unit, expression);
    } else {
        emit_constant(unit, expression);
    }
}

static void compile_each(struct unit *unit, value forms, bool is_tail, form_compiler *compile_one)
{
    if (forms == NIL) {
        emit_constant(unit, UNSPECIFIED);
        return;
    }
    for (; cdr(forms) != NIL; forms = cdr(forms)) {
        compile_one(unit, car(forms), false);
        emit(unit, OP_POP, 0);
    }
    compile_one(unit, car(forms), is_tail);
}

void compile_sequence(struct unit *unit, value operands, bool is_tail)
{
    compile_each(unit, operands, is_tail, compile);
}

/* An expression or a definition. */
static void compile_statement(struct unit *unit, value form, bool is_tail)
{
    form_compiler *compile_form = compiler_for(unit, form);
    if (compile_form == compile_define)
        compile_define(unit, cdr(form), is_tail);
    else if (compile_form == compile_sequence)
        compile_each(unit, cdr(form), is_tail, compile_statement);
    else
        compile(unit, form, is_tail);
}

static value defined_name(value operands)
{
    value name = is_pair(car(operands)) ? car(car(operands)) : car(operands);
    if (!is_symbol(name))
        fail_on(name, "syntax error: not a variable's name");
    return name;
}

static void declare_definitions(struct unit *unit, value forms)
{
    for (; forms != NIL; forms = cdr(forms)) {
        form_compiler *compile_form = compiler_for(unit, car(forms));
        if (compile_form == compile_define)
            declare_variable(unit, defined_name(cdr(car(forms))));
        else if (compile_form == compile_sequence)
            declare_definitions(unit, cdr(car(forms)));
    }
}

void compile_body(struct unit *unit, value operands, bool is_tail)
{
    if (operands == NIL)
        fail("syntax error: an empty body");
    size_t first_slot = unit->depth;
    declare_definitions(unit, operands);
    compile_each(unit, operands, is_tail, compile_statement);
    close_scope(unit, first_slot);
}

void compile_procedure(struct unit *unit, value name, value parameters, bool are_bindings, value body)
{
    struct unit inner = {.outer = unit, .is_built_in = unit->is_built_in};
    size_t slot = 1;
    for (; is_pair(parameters); parameters = cdr(parameters))
        bind_variable(&inner, are_bindings ? car(car(parameters)) : car(parameters), slot++);
    bool takes_rest = parameters != NIL;
    if (takes_rest)
        bind_variable(&inner, parameters, slot++);
    inner.return_slot = slot;
    inner.depth = slot + 1;
    compile_body(&inner, body, true);
    finish_unit(&inner, name, takes_rest);
}

static void compile_lambda(struct unit *unit, value operands, bool is_tail)
{
    (void)is_tail;
    compile_procedure(unit, FALSE, car(operands), false, cdr(operands));
}

static void compile_define(struct unit *unit, value operands, bool is_tail)
{
    (void)is_tail;
    struct symbol *name = defined_name(operands);
    if (!is_lexical(unit, name))
        name->form = NULL;
    if (is_pair(car(operands))) {
        compile_procedure(unit, name, cdr(car(operands)), false, cdr(operands));
    } else {
        check_length(operands, 1, 2);
        compile_sequence(unit, cdr(operands), false);
    }
    emit_assignment(unit, name, OP_DEFINE);
    emit_constant(unit, UNSPECIFIED);
}

static void compile_set(struct unit *unit, value operands, bool is_tail)
{
    (void)is_tail;
    if (!is_symbol(car(operands)))
        fail_on(car(operands), "syntax error: not a variable's name");
    compile(unit, second(operands), false);
    emit_assignment(unit, car(operands), OP_SET_GLOBAL);
    emit_constant(unit, UNSPECIFIED);
}

static void compile_quote(struct unit *unit, value operands, bool is_tail)
{
    (void)is_tail;
    emit_constant(unit, car(operands));
}

/* There are no modules; what there is of Guile's is always present. */
static void compile_use_modules(struct unit *unit, value operands, bool is_tail)
{
    (void)operands, (void)is_tail;
    emit_constant(unit, UNSPECIFIED);
}

static void refuse_macro(struct unit *unit, value operands, bool is_tail)
{
    (void)unit, (void)is_tail;
    fail_on(car(operands), "macros and record types are not supported");
}

static const struct special_form special_forms[] = {
    {"quote", compile_quote, 1, 1},
    {"quasiquote", compile_quasiquote, 1, 1},
    {"lambda", compile_lambda, 2, UNLIMITED},
    {"define", compile_define, 1, UNLIMITED},
    {"set!", compile_set, 2, 2},
    {"begin", compile_sequence, 0, UNLIMITED},
    {"let", compile_let, 2, UNLIMITED},
    {"let*", compile_sequential_let, 2, UNLIMITED},
    {"letrec", compile_letrec, 2, UNLIMITED},
    {"letrec*", compile_letrec, 2, UNLIMITED},
    {"do", compile_do, 2, UNLIMITED},
    {"if", compile_if, 2, 3},
    {"when", compile_when, 2, UNLIMITED},
    {"unless", compile_unless, 2, UNLIMITED},
    {"and", compile_and, 0, UNLIMITED},
    {"or", compile_or, 0, UNLIMITED},
    {"cond", compile_cond, 1, UNLIMITED},
    {"case", compile_case, 2, UNLIMITED},
    {"use-modules", compile_use_modules, 0, UNLIMITED},
    {"define-syntax", refuse_macro, 1, UNLIMITED},
    {"define-macro", refuse_macro, 1, UNLIMITED},
    {"define-record-type", refuse_macro, 1, UNLIMITED},
};

void compiler_start(void)
{
    for (size_t i = 0; i < sizeof special_forms / sizeof *special_forms; i++) {
        struct symbol *keyword = intern_ascii(special_forms[i].keyword);
        keyword->form = &special_forms[i];
        add_constant(keyword);
    }
}

/* Going by the name alone boxes a few variables needlessly, and saves a pass that knows about scopes. */
static void mark_assigned_names(value datum)
{
    for (; is_pair(datum); datum = cdr(datum)) {
        if (is_named(car(datum), "set!") && is_pair(cdr(datum)) && is_symbol(second(datum)))
            ((struct symbol *)second(datum))->is_assigned = true;
        mark_assigned_names(car(datum));
    }
    const struct vector *vector = datum;
    for (size_t i = 0; has_type(datum, types.vector) && i < vector->length; i++)
        mark_assigned_names(vector->items[i]);
}

const struct code *compile_top_level(value form, bool is_built_in)
{
    mark_assigned_names(form);
    struct unit unit = {.return_slot = 1, .depth = 2, .is_built_in = is_built_in};
    compile_statement(&unit, form, true);
    return finish_unit(&unit, FALSE, false);
}
