/* The classes of some recent words. */
#pragma once

#include "boehm/recogniser.h"

enum {
    /* Well above the number of classes that a program has many objects of. */
    WORD_CACHE_BITS = 11
};

struct word_cache {
    struct cached_word {
        uintptr_t word;
        object_class class;
        uint32_t epoch;
    } * entries;
    uint32_t epoch;
};

static inline void word_cache_clear(struct word_cache *cache)
{
    cache->epoch++;
}

/* `word` is not 0. */
static inline object_class word_cache_get(struct word_cache *cache, uintptr_t word,
                                          object_class (*find)(uintptr_t word))
{
    cache->entries = cache->entries ?: os_map(sizeof *cache->entries << WORD_CACHE_BITS);
    if (!cache->entries)
        return find(word);
    struct cached_word *entry =
        &cache->entries[word * UINT64_C(0x9E3779B97F4A7C15) >> (64 - WORD_CACHE_BITS)];
    if (entry->word != word || entry->epoch != cache->epoch)
        *entry = (struct cached_word){word, find(word), cache->epoch};
    return entry->class;
}
