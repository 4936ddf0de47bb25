/* A template becomes calls: `(a ,b ,@c) is compiled as (append (list 'a) (list b) c '()). */
#include "compiler.h"
#include "primitives.h"
#include "symbols.h"

/* `level` counts the quasiquotes that lie between the template and the outermost one. */
static void compile_template(struct unit *unit, value template, int level);

static bool is_marked(value template, const char *keyword)
{
    return is_pair(template) && is_named(car(template), keyword) && is_pair(cdr(template)) &&
           cdr(cdr(template)) == NIL;
}

static size_t begin_call(struct unit *unit, const char *primitive)
{
    emit_constant(unit, find_primitive(primitive));
    return unit->depth - 1;
}

/* Pushes the list that an item contributes. */
static void compile_item(struct unit *unit, value item, int level)
{
    if (level == 0 && is_marked(item, "unquote-splicing")) {
        compile(unit, second(item), false);
        return;
    }
    size_t list_slot = begin_call(unit, "list");
    compile_template(unit, item, level);
    emit_call(unit, list_slot, false);
}

static void compile_list_template(struct unit *unit, value template, int level)
{
    size_t append_slot = begin_call(unit, "append");
    for (; is_pair(template) && !(level == 0 && is_marked(template, "unquote")); template = cdr(template)) {
        compile_item(unit, car(template), level);
        if (is_marked(template, "quasiquote"))
            level++;
        else if (level > 0 && (is_marked(template, "unquote") || is_marked(template, "unquote-splicing")))
            level--;
    }
    compile_template(unit, template, level);
    emit_call(unit, append_slot, false);
}

static void compile_vector_template(struct unit *unit, const struct vector *template, int level)
{
    size_t vector_slot = begin_call(unit, "list->vector");
    size_t append_slot = begin_call(unit, "append");
    for (size_t i = 0; i < template->length; i++)
        compile_item(unit, template->items[i], level);
    emit_call(unit, append_slot, false);
    emit_call(unit, vector_slot, false);
}

static void compile_template(struct unit *unit, value template, int level)
{
    if (level == 0 && is_marked(template, "unquote"))
        compile(unit, second(template), false);
    else if (is_pair(template))
        compile_list_template(unit, template, level);
    else if (has_type(template, types.vector))
        compile_vector_template(unit, template, level);
    else
        emit_constant(unit, template);
}

void compile_quasiquote(struct unit *unit, value operands, bool is_tail)
{
    (void)is_tail;
    compile_template(unit, car(operands), 0);
}
