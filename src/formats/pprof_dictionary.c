#include "formats/pprof_dictionary.h"

#include "os/memory.h"

#define FNV_BASIS UINT32_C(2166136261)
#define FNV_PRIME UINT32_C(16777619)

/* Without a number it is free. At most half are taken. */
struct pprof_slot {
    uint32_t number, hash;
    uint32_t key_offset, key_bytes;
};

static uint32_t hash_of(const uint8_t *key, size_t key_bytes)
{
    uint32_t hash = FNV_BASIS;
    for (size_t i = 0; i < key_bytes; i++)
        hash = (hash ^ key[i]) * FNV_PRIME;
    return hash ^ hash >> 16;
}

static struct pprof_slot *slot_for(const struct pprof_dictionary *dictionary, uint32_t hash, const void *key,
                                   size_t key_bytes)
{
    for (size_t index = hash;; index++) {
        struct pprof_slot *slot = &dictionary->slots[index & (dictionary->slot_count - 1)];
        if (!slot->number || (slot->hash == hash && slot->key_bytes == key_bytes &&
                              memcmp(bytes_at(&dictionary->keys, slot->key_offset), key, key_bytes) == 0))
            return slot;
    }
}

static bool grow(struct pprof_dictionary *dictionary)
{
    struct pprof_slot *old = dictionary->slots;
    size_t old_count = dictionary->slot_count, count = max_size(2 * old_count, OS_PAGE_BYTES / sizeof *old);
    struct pprof_slot *slots = os_map(count * sizeof *slots);
    if (!slots)
        return false;
    dictionary->slots = slots;
    dictionary->slot_count = count;
    if (!old)
        return true;
    for (const struct pprof_slot *slot = old; slot < old + old_count; slot++)
        if (slot->number)
            *slot_for(dictionary, slot->hash, bytes_at(&dictionary->keys, slot->key_offset),
                      slot->key_bytes) = *slot;
    os_unmap(old, old_count * sizeof *old);
    return true;
}

struct pprof_entry pprof_dictionary_enter(struct pprof_dictionary *dictionary, const void *key,
                                          size_t key_bytes)
{
    struct bytes *keys = &dictionary->keys;
    if (keys->has_failed || keys->count + key_bytes > UINT32_MAX || !bytes_reserve(keys, key_bytes + 1) ||
        (dictionary->count >= dictionary->slot_count / 2 && !grow(dictionary))) {
        keys->has_failed = true;
        return (struct pprof_entry){0};
    }
    uint32_t hash = hash_of(key, key_bytes);
    struct pprof_slot *slot = slot_for(dictionary, hash, key, key_bytes);
    if (slot->number)
        return (struct pprof_entry){slot->number, false};
    *slot = (struct pprof_slot){++dictionary->count, hash, (uint32_t)keys->count, (uint32_t)key_bytes};
    bytes_add(keys, key, key_bytes);
    return (struct pprof_entry){slot->number, true};
}

void pprof_dictionary_free(struct pprof_dictionary *dictionary)
{
    bytes_free(&dictionary->keys);
    if (dictionary->slots)
        os_unmap(dictionary->slots, dictionary->slot_count * sizeof *dictionary->slots);
    *dictionary = (struct pprof_dictionary){0};
}
