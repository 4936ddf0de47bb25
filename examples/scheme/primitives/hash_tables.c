/* Guile's hash tables, in which each call chooses how keys are compared. */
#include "primitives.h"
#include "symbols.h"

enum {
    FIRST_BUCKETS = 8,
    /* Hashing a key by content stops after this many parts, so that a circular one ends. */
    HASHED_PARTS = 64,
};

static uint64_t mix(uint64_t bits)
{
    bits *= UINT64_C(0x9E3779B97F4A7C15);
    return bits ^ bits >> 32;
}

/* An object's address changes, and lgc_hash does not. */
static uint64_t hash_identity(value key)
{
    return tag_of(key) == 0 ? lgc_hash(thread, key) : mix((uintptr_t)key);
}

static uint64_t hash_content(value key, int *parts_left)
{
    if (--*parts_left < 0)
        return 0;
    if (has_type(key, types.string))
        return hash_characters(((struct string *)key)->characters, ((struct string *)key)->length);
    if (is_pair(key)) {
        uint64_t hash = mix(hash_content(car(key), parts_left));
        return mix(hash + hash_content(cdr(key), parts_left));
    }
    if (!has_type(key, types.vector))
        return hash_identity(key);
    const struct vector *vector = key;
    uint64_t hash = vector->length;
    for (size_t i = 0; *parts_left > 0 && i < vector->length; i++)
        hash = mix(hash + hash_content(vector->items[i], parts_left));
    return hash;
}

static size_t bucket_index(const struct vector *buckets, value key)
{
    bool is_by_content = current_primitive->variant == BY_CONTENT;
    return (is_by_content ? hash_content(key, &(int){HASHED_PARTS}) : hash_identity(key)) % buckets->length;
}

static struct hash_table *expect_table(value argument)
{
    return expect(argument, types.hash_table);
}

/* A field that holds the rest of a bucket, and the object that it is in, which the barrier needs too. */
struct link {
    value owner;
    value *slot;
};

/* The link to the key's entry, or to the end of its bucket. */
static struct link find_link(value table, value key)
{
    struct vector *buckets = expect_table(table)->buckets;
    struct link link = {buckets, &buckets->items[bucket_index(buckets, key)]};
    while (*link.slot != NIL && !are_equivalent(key, car(car(*link.slot))))
        link = (struct link){*link.slot, &((struct pair *)*link.slot)->cdr};
    return link;
}

static void add_to_bucket(struct vector *buckets, struct pair *cell)
{
    size_t index = bucket_index(buckets, car(cell->car));
    STORE(cell, cdr, buckets->items[index]);
    STORE(buckets, items[index], cell);
}

static void grow(struct hash_table *table)
{
    PROTECT(table);
    struct vector *grown = make_vector(2 * table->buckets->length, NIL);
    for (size_t i = 0; i < table->buckets->length; i++) {
        for (value cell = table->buckets->items[i], next; cell != NIL; cell = next) {
            next = cdr(cell);
            add_to_bucket(grown, cell);
        }
    }
    STORE(table, buckets, grown);
}

PRIMITIVE(new_table)
{
    struct vector *buckets = make_vector(FIRST_BUCKETS, NIL);
    PROTECT(buckets);
    struct hash_table *table = allocate(types.hash_table, sizeof *table);
    table->buckets = buckets;
    return table;
}

PRIMITIVE(table_ref)
{
    value cell = *find_link(arguments[0], arguments[1]).slot;
    return cell != NIL ? cdr(car(cell)) : count > 2 ? arguments[2] : FALSE;
}

PRIMITIVE(table_set)
{
    value cell = *find_link(arguments[0], arguments[1]).slot;
    if (cell != NIL) {
        struct pair *entry = car(cell);
        STORE(entry, cdr, arguments[2]);
        return arguments[2];
    }
    cell = cons(cons(arguments[1], arguments[2]), NIL);
    struct hash_table *table = arguments[0];
    add_to_bucket(table->buckets, cell);
    if (++table->count > table->buckets->length)
        grow(table);
    return arguments[2];
}

PRIMITIVE(table_remove)
{
    struct link link = find_link(arguments[0], arguments[1]);
    value cell = *link.slot;
    if (cell == NIL)
        return FALSE;
    lgc_store(thread, link.owner, link.slot, cdr(cell));
    expect_table(arguments[0])->count--;
    return car(cell);
}

PRIMITIVE(table_entries)
{
    value entries = NIL, cell = NIL;
    PROTECT(cell);
    for (size_t i = 0; i < expect_table(arguments[0])->buckets->length; i++)
        for (cell = expect_table(arguments[0])->buckets->items[i]; cell != NIL; cell = cdr(cell))
            entries = cons(car(cell), entries);
    return entries;
}

const struct primitive hash_table_primitives[] = {
    {"make-hash-table", new_table, 0, 1, 0},
    {"hash-ref", table_ref, 2, 3, BY_CONTENT},
    {"hashq-ref", table_ref, 2, 3, BY_IDENTITY},
    {"hashv-ref", table_ref, 2, 3, BY_IDENTITY},
    {"hash-set!", table_set, 3, 3, BY_CONTENT},
    {"hashq-set!", table_set, 3, 3, BY_IDENTITY},
    {"hashv-set!", table_set, 3, 3, BY_IDENTITY},
    {"hash-remove!", table_remove, 2, 2, BY_CONTENT},
    {"hashq-remove!", table_remove, 2, 2, BY_IDENTITY},
    {"hashv-remove!", table_remove, 2, 2, BY_IDENTITY},
    {"%hash-entries", table_entries, 1, 1, 0},
    {0},
};
