#include "primitives.h"

#include "code.h"
#include "symbols.h"

#include <string.h>

const struct primitive *current_primitive;

static const struct primitive *const tables[] = {
    list_primitives,      number_primitives,  vector_primitives,
    character_primitives, string_primitives,  hash_table_primitives,
    output_primitives,    general_primitives, NULL,
};

static value make_primitive(const struct primitive *primitive)
{
    return (value)((uintptr_t)primitive + TAG_PRIMITIVE);
}

void primitives_start(void)
{
    for (size_t i = 0; tables[i]; i++) {
        for (const struct primitive *primitive = tables[i]; primitive->name; primitive++) {
            struct symbol *name = intern_ascii(primitive->name);
            STORE(name, global, make_primitive(primitive));
            /* The symbol table is weak, and would lose the binding. */
            add_constant(name);
        }
    }
}

value find_primitive(const char *name)
{
    for (size_t i = 0; tables[i]; i++)
        for (const struct primitive *primitive = tables[i]; primitive->name; primitive++)
            if (strcmp(primitive->name, name) == 0)
                return make_primitive(primitive);
    fail("there is no primitive %s", name);
}

value make_values(const value *items, size_t count)
{
    return count == 1 ? items[0] : make_box(types.values, make_list(items, count, NIL));
}

void fail_on_type(value argument, const char *expected)
{
    fail_on(argument, "%s: wrong type: not a %s", current_primitive->name, expected);
}

uint32_t expect_character(value argument)
{
    if (tag_of(argument) != TAG_CHARACTER)
        fail_on_type(argument, "character");
    return character_of(argument);
}

size_t expect_list(value argument)
{
    int64_t length = list_length(argument);
    if (length < 0)
        fail_on_type(argument, "list");
    return length;
}

struct range expect_range(const value *arguments, size_t count, size_t first, size_t length)
{
    size_t start = count > first ? expect_index(arguments[first], 0, length + 1) : 0;
    size_t end = count > first + 1 ? expect_index(arguments[first + 1], start, length + 1) : length;
    return (struct range){start, end - start};
}
