#include "primitives.h"

#include <string.h>

static struct vector *expect_vector(value argument)
{
    return expect(argument, types.vector);
}

PRIMITIVE(new_vector)
{
    return make_vector(expect_index(arguments[0], 0, ANY), count > 1 ? arguments[1] : UNSPECIFIED);
}

PRIMITIVE(vector_of_arguments)
{
    struct vector *vector = make_vector(count, NULL);
    memcpy(vector->items, arguments, count * sizeof(value));
    return vector;
}

PRIMITIVE(vector_length)
{
    return make_integer(expect_vector(arguments[0])->length);
}

PRIMITIVE(vector_ref)
{
    const struct vector *vector = expect_vector(arguments[0]);
    return vector->items[expect_index(arguments[1], 0, vector->length)];
}

PRIMITIVE(vector_set)
{
    struct vector *vector = expect_vector(arguments[0]);
    STORE(vector, items[expect_index(arguments[1], 0, vector->length)], arguments[2]);
    return UNSPECIFIED;
}

PRIMITIVE(vector_fill)
{
    struct vector *vector = expect_vector(arguments[0]);
    struct range range = expect_range(arguments, count, 2, vector->length);
    lgc_fill(thread, vector, vector->items + range.start, arguments[1], range.length);
    return UNSPECIFIED;
}

PRIMITIVE(vector_copy)
{
    struct range range = expect_range(arguments, count, 1, expect_vector(arguments[0])->length);
    struct vector *copy = make_vector(range.length, NULL);
    memcpy(copy->items, expect_vector(arguments[0])->items + range.start, range.length * sizeof(value));
    return copy;
}

PRIMITIVE(vector_copy_into)
{
    struct vector *target = expect_vector(arguments[0]);
    const struct vector *source = expect_vector(arguments[2]);
    struct range range = expect_range(arguments, count, 3, source->length);
    size_t positions = range.length <= target->length ? target->length - range.length + 1 : 0;
    size_t start = expect_index(arguments[1], 0, positions);
    lgc_copy(thread, target, target->items + start, source->items + range.start, range.length);
    return UNSPECIFIED;
}

PRIMITIVE(vector_to_list)
{
    struct range range = expect_range(arguments, count, 1, expect_vector(arguments[0])->length);
    value list = NIL;
    while (range.length-- > 0)
        list = cons(expect_vector(arguments[0])->items[range.start + range.length], list);
    return list;
}

PRIMITIVE(vector_from_list)
{
    expect_list(arguments[0]);
    return list_to_vector(arguments[0]);
}

const struct primitive vector_primitives[] = {
    {"make-vector", new_vector, 1, 2, 0},
    {"vector", vector_of_arguments, 0, ANY, 0},
    {"vector-length", vector_length, 1, 1, 0},
    {"vector-ref", vector_ref, 2, 2, 0},
    {"vector-set!", vector_set, 3, 3, 0},
    {"vector-fill!", vector_fill, 2, 4, 0},
    {"vector-copy", vector_copy, 1, 3, 0},
    {"vector-copy!", vector_copy_into, 3, 5, 0},
    {"vector->list", vector_to_list, 1, 3, 0},
    {"list->vector", vector_from_list, 1, 1, 0},
    {0},
};
