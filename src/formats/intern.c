#include "formats/intern.h"

#define MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

enum {
    FEWEST_SLOTS = 1024
};

static uint64_t hash_of(const char *key, size_t bytes)
{
    uint64_t hash = bytes;
    uint64_t word;
    for (; bytes >= sizeof word; bytes -= sizeof word, key += sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = ((hash << 29 | hash >> 35) ^ word) * MULTIPLIER;
    }
    for (word = 0; bytes; bytes--)
        word = word << 8 | (uint8_t)*key++;
    return (hash ^ hash >> 32 ^ word) * MULTIPLIER;
}

static size_t entry_bytes(const struct intern_table *table, size_t key_bytes)
{
    return sizeof(struct interned) + table->value_bytes + round_up(key_bytes + 1, sizeof(uint64_t));
}

static uint32_t *slot_for(const struct intern_table *table, uint64_t hash, const void *key, size_t key_bytes)
{
    uint32_t *slots = table->slots.memory.data;
    size_t mask = table->slots.count / sizeof *slots - 1;
    for (size_t index = hash >> 32;; index++) {
        uint32_t *slot = &slots[index & mask];
        const struct interned *entry = *slot ? intern_entry(table, *slot) : NULL;
        if (!entry || (entry->hash == hash && entry->key_bytes == key_bytes &&
                       memcmp(intern_key(table, *slot), key, key_bytes) == 0))
            return slot;
    }
}

uint32_t intern_next(const struct intern_table *table, uint32_t id)
{
    size_t next = id ? id + entry_bytes(table, intern_entry(table, id)->key_bytes) : 1;
    return next < table->entries.count ? (uint32_t)next : 0;
}

static bool enlarge(struct intern_table *table)
{
    struct bytes larger = {0};
    bytes_add_zeros(&larger, max_size(2 * table->slots.count, FEWEST_SLOTS * sizeof(uint32_t)));
    if (larger.has_failed)
        return false;
    bytes_free(&table->slots);
    table->slots = larger;
    for (uint32_t id = 0; (id = intern_next(table, id));) {
        const struct interned *entry = intern_entry(table, id);
        *slot_for(table, entry->hash, intern_key(table, id), entry->key_bytes) = id;
    }
    return true;
}

uint32_t intern_find(struct intern_table *table, const void *key, size_t key_bytes, bool may_add)
{
    if (2 * table->count >= table->slots.count / sizeof(uint32_t) && !enlarge(table))
        return 0;
    uint64_t hash = hash_of(key, key_bytes);
    uint32_t *slot = slot_for(table, hash, key, key_bytes);
    if (*slot || !may_add || !bytes_reserve(&table->entries, entry_bytes(table, key_bytes)))
        return *slot;
    *slot = (uint32_t)table->entries.count + 1;
    table->entries.count += entry_bytes(table, key_bytes);
    table->count++;
    *intern_entry(table, *slot) = (struct interned){hash, key_bytes};
    memcpy((char *)intern_value(table, *slot) + table->value_bytes, key, key_bytes);
    return *slot;
}

void intern_clear(struct intern_table *table)
{
    bytes_free(&table->entries);
    bytes_free(&table->slots);
    *table = (struct intern_table){.value_bytes = table->value_bytes};
}
