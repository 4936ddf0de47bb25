#include "formats/reading/constants.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* 16 MB, and as much again to sort them. HotSpot begins a new chunk long before. */
    MOST_ENTRIES = 1024 * 1024,
    /* Leaves enough room that making room is rare. */
    MOST_ENTRIES_KEPT = MOST_ENTRIES / 4 * 3,
    FIRST_CAPACITY = 16,
};

struct entry {
    uint64_t key;
    uint64_t offset;
};

struct pool {
    struct entry *entries;
    size_t count;
    size_t capacity;
    bool is_sorted;
    uint64_t given_up_at; /* the offset at which it proved too large to index, or 0 */
};

void constants_free(struct constants *constants)
{
    for (size_t index = 0; index < constants->pool_count; index++)
        free(constants->pools[index].entries);
    free(constants->pools);
    *constants = (struct constants){0};
}

void constants_reset(struct constants *constants, const struct metadata *metadata, struct source *source)
{
    constants_free(constants);
    constants->metadata = metadata;
    constants->pools = source_resize(source, NULL, metadata->type_count, sizeof *constants->pools);
    while (constants->pools && constants->pool_count < metadata->type_count)
        constants->pools[constants->pool_count++] = (struct pool){0};
}

static int by_key(const void *left, const void *right)
{
    const struct entry *first = left, *second = right;
    return (first->key > second->key) - (first->key < second->key);
}

/* Of a repeated key the earliest value counts, as in the JDK. */
static void sort(struct constants *constants, struct pool *pool)
{
    if (pool->is_sorted || pool->count == 0)
        return;
    struct entry *entries = pool->entries;
    qsort(entries, pool->count, sizeof *entries, by_key);
    size_t kept = 1;
    for (size_t index = 1; index < pool->count; index++)
        if (entries[index].key != entries[kept - 1].key)
            entries[kept++] = entries[index];
        else if (entries[index].offset < entries[kept - 1].offset)
            entries[kept - 1] = entries[index];
    constants->entry_count -= pool->count - kept;
    pool->count = kept;
    pool->is_sorted = true;
    struct entry *shrunk = reallocarray(entries, kept, sizeof *entries);
    if (shrunk) {
        pool->entries = shrunk;
        pool->capacity = kept;
    }
}

/* A huge pool, such as one of stack traces, then hinders only those who ask for it. */
static void make_room(struct constants *constants, uint64_t offset)
{
    for (size_t index = 0; index < constants->pool_count; index++)
        sort(constants, &constants->pools[index]);
    while (constants->entry_count > MOST_ENTRIES_KEPT) {
        struct pool *largest = constants->pools;
        for (size_t index = 1; index < constants->pool_count; index++)
            if (constants->pools[index].count > largest->count)
                largest = &constants->pools[index];
        constants->entry_count -= largest->count;
        free(largest->entries);
        *largest = (struct pool){.given_up_at = offset};
    }
}

static void remember(struct constants *constants, struct pool *pool, struct entry entry,
                     struct source *source)
{
    if (constants->entry_count == MOST_ENTRIES)
        make_room(constants, entry.offset);
    if (pool->given_up_at)
        return;
    if (pool->count == pool->capacity) {
        size_t capacity = pool->capacity + pool->capacity / 2 + FIRST_CAPACITY;
        struct entry *entries = source_resize(source, pool->entries, capacity, sizeof *entries);
        if (!entries)
            return;
        pool->entries = entries;
        pool->capacity = capacity;
    }
    pool->entries[pool->count++] = entry;
    pool->is_sorted = false;
    constants->entry_count++;
}

static void add_pool(struct constants *constants, struct cursor *record)
{
    uint64_t offset = record->offset;
    uint64_t id = cursor_number(record);
    const struct declared_type *type = metadata_type(constants->metadata, id);
    if (!type) {
        source_damaged(record->source, offset, "constants have the undeclared type %" PRIu64, id);
        return;
    }
    struct pool *pool = &constants->pools[type - constants->metadata->types];
    for (uint64_t count = cursor_count(record, "constants"); count && !source_has_failed(record->source);
         count--) {
        uint64_t key = cursor_number(record);
        remember(constants, pool, (struct entry){key, record->offset}, record->source);
        metadata_skip_value(type, record);
    }
}

int64_t constants_add(struct constants *constants, struct cursor record)
{
    cursor_number(&record); /* start */
    cursor_number(&record); /* duration */
    int64_t delta = (int64_t)cursor_number(&record);
    cursor_byte(&record); /* kind */
    for (uint64_t count = cursor_count(&record, "pools"); count && !source_has_failed(record.source); count--)
        add_pool(constants, &record);
    if (record.offset != record.limit)
        source_damaged(record.source, record.offset, "a checkpoint is longer than its constants");
    return delta;
}

uint64_t constants_find(struct constants *constants, const struct declared_type *type, uint64_t key,
                        struct source *source)
{
    struct pool *pool = &constants->pools[type - constants->metadata->types];
    if (pool->given_up_at)
        source_fail(source,
                    "the chunk around offset %" PRIu64 " has more than %d constants; record smaller chunks",
                    pool->given_up_at, MOST_ENTRIES_KEPT);
    if (pool->count == 0)
        return 0;
    sort(constants, pool);
    const struct entry *entry =
        bsearch(&(struct entry){.key = key}, pool->entries, pool->count, sizeof *entry, by_key);
    return entry ? entry->offset : 0;
}
