/* A hash table keyed by address, in memory that the collector does not scan.
 * Entries lie packed in one array, so a collection can filter them in a single pass. */
#pragma once

#include "os/buffer.h"

#include <stdint.h>

/* Most searches then end at the first entry or at none, which the processor can predict. */
enum {
    BUCKETS_PER_ENTRY = 2
};

/* The start of every entry. */
struct map_entry {
    void *key;
    uint32_t next; /* in its bucket; an index plus one, or 0 */
    uint32_t tag;  /* the user's */
};

/* Zero but for `entry_bytes` is empty. Adding and removing move entries. */
struct address_map {
    size_t entry_bytes;
    uint32_t count;
    unsigned bucket_bits;
    bool stale; /* the buckets do not match the entries */
    struct buffer entries;
    struct buffer buckets;
};

/* The memory that its entries need. */
static inline size_t address_map_bytes(const struct address_map *map)
{
    return map->count * (map->entry_bytes + BUCKETS_PER_ENTRY * sizeof(uint32_t));
}

void *address_map_find(const struct address_map *map, const void *key);

/* The key must be absent. The rest of the new entry is left to the caller; NULL if there is no memory. */
void *address_map_add(struct address_map *map, void *key);

/* Both return false if the key was absent. The new key must be. */
bool address_map_rekey(struct address_map *map, const void *key, void *new_key);
bool address_map_remove(struct address_map *map, const void *key);

/* For a user who has dropped entries by packing the others at the front. No search may come before
 * the next address_map_reindex. */
static inline void address_map_truncate(struct address_map *map, uint32_t count)
{
    map->stale |= count != map->count;
    map->count = count;
}

void address_map_reindex(struct address_map *map);

static inline void address_map_free(struct address_map *map)
{
    buffer_free(&map->entries);
    buffer_free(&map->buckets);
    *map = (struct address_map){.entry_bytes = map->entry_bytes};
}
