/* The procedures that are written in C. Each file in primitives/ has a table of them. */
#ifndef SCHEME_PRIMITIVES_H
#define SCHEME_PRIMITIVES_H

#include "heap.h"

/* The arguments lie on the machine's stack, so they are roots: read them again after allocating. */
#define PRIMITIVE(name)                                                                                      \
    static value name(value *arguments __attribute__((unused)), size_t count __attribute__((unused)))

#define ANY SIZE_MAX

struct primitive {
    const char *name;                                  /* NULL at the end of a table */
    value (*function)(value *arguments, size_t count); /* NULL for those that the machine carries out */
    size_t fewest_arguments;
    size_t most_arguments;
    int variant; /* tells apart the primitives that share a function */
};

enum control {
    CONTROL_APPLY,
    CONTROL_CAPTURE,
};

/* A comparison's variant is the set of outcomes that make it true. */
enum order {
    LESS = 1,
    SAME = 2,
    GREATER = 4,
};

enum equivalence {
    BY_IDENTITY,
    BY_CONTENT,
};

extern const struct primitive number_primitives[], list_primitives[], vector_primitives[],
    character_primitives[], string_primitives[], hash_table_primitives[], output_primitives[],
    general_primitives[];

/* The one that is running. */
extern const struct primitive *current_primitive;

/* Binds their names. */
void primitives_start(void);

/* Whatever its name is bound to now. It does not allocate. */
value find_primitive(const char *name);

/* What (values ...) returns. `items` must be roots. */
value make_values(const value *items, size_t count);

static inline bool is_primitive(value any)
{
    return tag_of(any) == TAG_PRIMITIVE;
}

static inline const struct primitive *primitive_of(value primitive)
{
    return (const struct primitive *)((uintptr_t)primitive - TAG_PRIMITIVE);
}

static inline enum order order_of(int64_t left, int64_t right)
{
    return left < right ? LESS : left == right ? SAME : GREATER;
}

/* Whether each argument and the next are in the order that the running primitive asks for. */
static inline value are_ordered(const value *arguments, size_t count, enum order (*compare)(value, value))
{
    for (size_t i = 1; i < count; i++)
        if (!(compare(arguments[i - 1], arguments[i]) & current_primitive->variant))
            return FALSE;
    return TRUE;
}

static inline bool are_equivalent(value left, value right)
{
    return left == right || (current_primitive->variant == BY_CONTENT && is_equal(left, right));
}

/* Checks of arguments, whose messages name the running primitive. */

_Noreturn void fail_on_type(value argument, const char *expected) __attribute__((cold));

static inline void *expect(value argument, lgc_type type)
{
    if (!has_type(argument, type))
        fail_on_type(argument, lgc_type_name(type));
    return argument;
}

static inline int64_t expect_integer(value argument)
{
    if (!is_integer(argument))
        fail_on_type(argument, "number");
    return integer_of(argument);
}

/* From `lowest` up to but not including `limit`. */
static inline size_t expect_index(value argument, size_t lowest, size_t limit)
{
    int64_t index = expect_integer(argument);
    if (index < (int64_t)lowest || (size_t)index >= limit)
        fail_on(argument, "%s: out of range", current_primitive->name);
    return index;
}

uint32_t expect_character(value argument);

/* Returns its length. */
size_t expect_list(value argument);

struct range {
    size_t start;
    size_t length;
};

/* The optional start and end at arguments[first], for a sequence of `length`. */
struct range expect_range(const value *arguments, size_t count, size_t first, size_t length);

#endif
