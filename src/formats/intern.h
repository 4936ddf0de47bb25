/* A set of byte strings, each with a number and with some room for its user. Nothing is ever removed. */
#pragma once

#include "formats/bytes.h"

/* Zero but for `value_bytes`, a multiple of 8, is empty. Adding moves the entries. */
struct intern_table {
    size_t value_bytes;
    size_t count;
    struct bytes entries;
    struct bytes slots;
};

/* Its value follows, and then its key. */
struct interned {
    uint64_t hash;
    size_t key_bytes;
};

/* Numbers are never 0, which stands for an entry that is absent, or for which there is no memory. */
uint32_t intern_find(struct intern_table *table, const void *key, size_t key_bytes, bool may_add);

/* In the order of adding, from 0 until it is 0 again. */
uint32_t intern_next(const struct intern_table *table, uint32_t id);

void intern_clear(struct intern_table *table);

static inline struct interned *intern_entry(const struct intern_table *table, uint32_t id)
{
    return (struct interned *)bytes_at(&table->entries, id - 1);
}

/* Zero at first. */
static inline void *intern_value(const struct intern_table *table, uint32_t id)
{
    return intern_entry(table, id) + 1;
}

/* Aligned to a word, and followed by a zero byte. */
static inline const void *intern_key(const struct intern_table *table, uint32_t id)
{
    return (char *)intern_value(table, id) + table->value_bytes;
}
