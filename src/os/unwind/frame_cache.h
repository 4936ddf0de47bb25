/* The rule for each code address, remembered for all threads without a lock. */
#pragma once

#include "os/compiler.h"
#include "os/unwind/frame_rule.h"

#include <stdatomic.h>
#include <string.h>

enum {
    /* 64 KB hold 4,096 call sites, several times what leads to allocation in a compiler. */
    FRAME_CACHE_SET_BITS = 11,
    /* With one way, two hot sites that collide would both be worked out anew in every capture. */
    FRAME_CACHE_WAYS = 2,
};

/* `seal` is made from the key and the rule. So the halves of two racing writes match no key, and no access
 * needs an order. */
struct frame_slot {
    _Atomic uint64_t seal;
    _Atomic uint64_t rule;
};

struct frame_cache {
    struct frame_slot sets[1 << FRAME_CACHE_SET_BITS][FRAME_CACHE_WAYS];
};

_Static_assert(sizeof(struct frame_rule) == sizeof(uint64_t), "a rule is stored as one word");

/* Made on first use. NULL if there is no memory for it. */
struct frame_cache *frame_cache_get(void);

/* Works a rule out and remembers it. */
struct frame_rule frame_cache_miss(struct frame_cache *cache, uintptr_t address);

#define FRAME_CACHE_MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

static inline struct frame_slot *frame_cache_set(struct frame_cache *cache, uint64_t key)
{
    return cache->sets[key * FRAME_CACHE_MULTIPLIER >> (64 - FRAME_CACHE_SET_BITS)];
}

static inline uint64_t frame_cache_seal(uint64_t key, uint64_t rule)
{
    return key ^ rule * FRAME_CACHE_MULTIPLIER;
}

ALWAYS_INLINE bool frame_cache_find(struct frame_cache *cache, uint64_t key, struct frame_rule *rule)
{
    struct frame_slot *set = frame_cache_set(cache, key);
#pragma GCC unroll 2
    for (int way = 0; way < FRAME_CACHE_WAYS; way++) {
        uint64_t word = atomic_load_explicit(&set[way].rule, memory_order_relaxed);
        if (LIKELY(atomic_load_explicit(&set[way].seal, memory_order_relaxed) ==
                   frame_cache_seal(key, word))) {
            memcpy(rule, &word, sizeof word);
            return true;
        }
    }
    return false;
}

/* For the instruction that `address` lies in. */
ALWAYS_INLINE struct frame_rule frame_cache_rule(struct frame_cache *cache, uintptr_t address)
{
    struct frame_rule rule;
    return LIKELY(frame_cache_find(cache, address, &rule)) ? rule : frame_cache_miss(cache, address);
}
