#include "heap.h"

lgc_thread *thread;
struct types types;

#define FIELDS(...)                                                                                          \
    .fields = (const lgc_field[]){__VA_ARGS__},                                                              \
    .field_count = sizeof((const lgc_field[]){__VA_ARGS__}) / sizeof(lgc_field)
#define VALUE_ELEMENTS                                                                                       \
    .element_bytes = sizeof(value), .element_fields = lgc_value_element, .element_field_count = 1

static lgc_type define_type(const char *name, size_t bytes, lgc_type_info info)
{
    info.name = name;
    info.bytes = bytes;
    lgc_error error;
    lgc_type type = lgc_type_define(thread, &info, sizeof info, &error);
    if (!type)
        fail("%s", error.message);
    return type;
}

#define DEFINE_TYPE(name, structure, ...) define_type(name, sizeof(structure), (lgc_type_info){__VA_ARGS__})

void heap_start(void)
{
    lgc_error error;
    if (!lgc_start(NULL, 0, &error))
        fail("%s", error.message);
    thread = lgc_attach(0);
    if (!thread)
        fail("out of memory");

    types.pair =
        DEFINE_TYPE("pair", struct pair, FIELDS(LGC_FIELD(struct pair, car), LGC_FIELD(struct pair, cdr)));
    types.vector = DEFINE_TYPE("vector", struct vector, VALUE_ELEMENTS);
    types.string = DEFINE_TYPE("string", struct string, .field_count = 0);
    types.symbol = DEFINE_TYPE("symbol", struct symbol,
                               FIELDS(LGC_FIELD(struct symbol, name), LGC_FIELD(struct symbol, global)));
    types.box = DEFINE_TYPE("box", struct box, FIELDS(LGC_FIELD(struct box, content)));
    types.values = DEFINE_TYPE("values", struct box, FIELDS(LGC_FIELD(struct box, content)));
    types.closure = DEFINE_TYPE("closure", struct closure, VALUE_ELEMENTS);
    types.segment = DEFINE_TYPE("stack-segment", struct segment, FIELDS(LGC_FIELD(struct segment, older)),
                                VALUE_ELEMENTS);
    types.continuation =
        DEFINE_TYPE("continuation", struct continuation, FIELDS(LGC_FIELD(struct continuation, stack)));
    types.hash_table =
        DEFINE_TYPE("hash-table", struct hash_table, FIELDS(LGC_FIELD(struct hash_table, buckets)));
}

value cons(value first, value rest)
{
    value live[] = {first, rest};
    PROTECT(live);
    struct pair *pair = allocate(types.pair, sizeof *pair);
    /* A new object needs no barrier until the next allocation. */
    pair->car = live[0];
    pair->cdr = live[1];
    return pair;
}

value make_box(lgc_type type, value content)
{
    PROTECT(content);
    struct box *box = allocate(type, sizeof *box);
    box->content = content;
    return box;
}

static size_t array_bytes(size_t fixed_bytes, size_t length, size_t item_bytes)
{
    if (length > (SIZE_MAX - fixed_bytes) / item_bytes)
        fail("out of memory: no room for %zu elements", length);
    return fixed_bytes + length * item_bytes;
}

struct vector *make_vector(size_t length, value fill)
{
    PROTECT(fill);
    struct vector *vector = allocate(types.vector, array_bytes(sizeof *vector, length, sizeof(value)));
    vector->length = length;
    for (size_t i = 0; i < length; i++)
        vector->items[i] = fill;
    return vector;
}

struct string *make_string(size_t length)
{
    struct string *string = allocate(types.string, array_bytes(sizeof *string, length, sizeof(uint32_t)));
    string->length = length;
    return string;
}

value make_list(const value *items, size_t count, value tail)
{
    while (count > 0)
        tail = cons(items[--count], tail);
    return tail;
}

value list_to_vector(value list)
{
    PROTECT(list);
    struct vector *vector = make_vector(list_length(list), NULL);
    for (size_t i = 0; i < vector->length; i++, list = cdr(list))
        vector->items[i] = car(list);
    return vector;
}

value list_finish(struct list_builder *builder, value tail)
{
    if (builder->last)
        STORE(builder->last, cdr, tail);
    else
        builder->list = tail;
    return builder->list;
}

void list_add(struct list_builder *builder, value item)
{
    value pair = cons(item, NIL);
    list_finish(builder, pair);
    builder->last = pair;
}
