#include "trace/address_map.h"

#include <string.h>

enum {
    /* One page of buckets. */
    FEWEST_BUCKET_BITS = 10,
    STRETCH_WORDS = 128,
};

static struct map_entry *entry_at(const struct address_map *map, uint32_t number)
{
    return (struct map_entry *)((char *)map->entries.data + (number - 1) * map->entry_bytes);
}

/* Neighbouring keys get neighbouring buckets, because objects made together are registered together.
 * Each stretch of them starts at a random one, so that keys with a common stride still use all. */
ALWAYS_INLINE uint32_t *bucket_of(const struct address_map *map, const void *key)
{
    uint64_t word = (uintptr_t)key / sizeof(void *);
    uint64_t hash = word + (word / STRETCH_WORDS * UINT64_C(0x9E3779B97F4A7C15) >> (64 - map->bucket_bits));
    return (uint32_t *)map->buckets.data + (hash & ((UINT64_C(1) << map->bucket_bits) - 1));
}

/* The link that holds the key's entry, or the empty one that ends its bucket. */
ALWAYS_INLINE uint32_t *link_to(const struct address_map *map, const void *key)
{
    uint32_t *link = bucket_of(map, key);
    while (*link && entry_at(map, *link)->key != key)
        link = &entry_at(map, *link)->next;
    return link;
}

static void insert(const struct address_map *map, uint32_t number)
{
    struct map_entry *entry = entry_at(map, number);
    uint32_t *bucket = bucket_of(map, entry->key);
    entry->next = *bucket;
    *bucket = number;
}

static size_t bucket_bytes(unsigned bits)
{
    return sizeof(uint32_t) << bits;
}

static void rebuild(struct address_map *map, unsigned bits)
{
    map->bucket_bits = bits;
    memset(map->buckets.data, 0, bucket_bytes(bits));
    for (uint32_t number = 1; number <= map->count; number++)
        insert(map, number);
}

void *address_map_find(const struct address_map *map, const void *key)
{
    uint32_t number = map->count ? *link_to(map, key) : 0;
    return number ? entry_at(map, number) : NULL;
}

void *address_map_add(struct address_map *map, void *key)
{
    if (map->count == UINT32_MAX - 1 ||
        !buffer_reserve(&map->entries, ((size_t)map->count + 1) * map->entry_bytes))
        return NULL;
    if (UNLIKELY(!map->bucket_bits || (size_t)map->count * BUCKETS_PER_ENTRY >> map->bucket_bits)) {
        unsigned bits = map->bucket_bits ? map->bucket_bits + 1 : FEWEST_BUCKET_BITS;
        if (!buffer_reserve(&map->buckets, bucket_bytes(bits)))
            return NULL;
        rebuild(map, bits);
    }
    struct map_entry *entry = entry_at(map, ++map->count);
    entry->key = key;
    insert(map, map->count);
    return entry;
}

bool address_map_rekey(struct address_map *map, const void *key, void *new_key)
{
    uint32_t *link = map->count ? link_to(map, key) : NULL;
    uint32_t number = link ? *link : 0;
    if (!number)
        return false;
    *link = entry_at(map, number)->next;
    entry_at(map, number)->key = new_key;
    insert(map, number);
    return true;
}

bool address_map_remove(struct address_map *map, const void *key)
{
    uint32_t *link = map->count ? link_to(map, key) : NULL;
    if (!link || !*link)
        return false;
    uint32_t hole = *link;
    *link = entry_at(map, hole)->next;
    if (hole != map->count) {
        const struct map_entry *last = entry_at(map, map->count);
        *link_to(map, last->key) = hole;
        memcpy(entry_at(map, hole), last, map->entry_bytes);
    }
    map->count--;
    return true;
}

void address_map_reindex(struct address_map *map)
{
    /* Shrinks slowly: a table that has just been filtered is likely to fill up again. */
    unsigned bits = map->bucket_bits;
    if (bits > FEWEST_BUCKET_BITS && !((size_t)map->count >> (bits - 5)))
        bits--;
    if (!map->stale && bits == map->bucket_bits)
        return;
    map->stale = false;
    rebuild(map, bits);
    buffer_trim(&map->buckets, bucket_bytes(bits));
    buffer_trim(&map->entries, (map->entry_bytes << bits) / BUCKETS_PER_ENTRY);
}
