/* A precise object's header. Its type and the runtime's tag are where the public header says. */
#pragma once

#include "heap/space.h"

#include <lucidgc/objects.h>

enum {
    WORD_BYTES = sizeof(uintptr_t),
    AGE_SHIFT = 16,
    OLDEST_AGE = 15,
};

enum header_bits {
    /* These four are set only during a collection. */
    HEADER_FORWARDED = 0x1,  /* the rest of the header is the copy's address */
    HEADER_KEPT = 0x2,       /* reached in a condemned span, and staying there */
    HEADER_DROPPED = 0x4,    /* reached, but the worklist had no room for it */
    HEADER_STAYS = 0x800000, /* must be kept if it is reached */

    /* Zero for a large object. A filler, which has no type, covers a gap of this size. */
    HEADER_SIZE = 0xFFF8,
    HEADER_AGE = OLDEST_AGE << AGE_SHIFT,
    HEADER_OLD = 0x100000,
    HEADER_HASHED = 0x200000,
    HEADER_HASH_STORED = 0x400000, /* it has moved since, and the hash is in a word after its end */
};

static inline uint64_t *header_of(const void *object)
{
    return (uint64_t *)object;
}

static inline lgc_type header_type(uint64_t header)
{
    return (lgc_type)(header >> LGC_TYPE_SHIFT);
}

static inline unsigned header_age(uint64_t header)
{
    return (header & HEADER_AGE) >> AGE_SHIFT;
}

/* The room that a small object or a filler takes. */
static inline size_t header_footprint(uint64_t header)
{
    return (header & HEADER_SIZE) + (header & HEADER_HASH_STORED) / (HEADER_HASH_STORED / WORD_BYTES);
}

/* What precedes an object in the off-heap area. */
struct off_heap_object {
    struct off_heap_object *next;
    size_t bytes;
    uint32_t epoch; /* as of a span */
    bool reached;
    bool has_references;
    char object[] CACHE_ALIGNED;
};

static inline bool is_off_heap(const void *object)
{
    return (const char *)object >= space.off_heap_base;
}

static inline struct off_heap_object *off_heap_prefix(const void *object)
{
    return (struct off_heap_object *)object - 1;
}

static inline size_t object_bytes(const void *object)
{
    size_t bytes = *header_of(object) & HEADER_SIZE;
    if (LIKELY(bytes))
        return bytes;
    return is_off_heap(object) ? off_heap_prefix(object)->bytes : span_of(object)->cell_bytes;
}

/* The hash of an object that has not moved since it was first asked for. The nursery uses the same
 * addresses again and again, so each use of a span has a salt. The mixing is that of SplitMix64. */
static inline uint64_t address_hash(const void *object)
{
    uint64_t salt = is_off_heap(object) ? 0 : span_of(object)->hash_salt;
    uint64_t hash = (uintptr_t)object + salt * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    hash = (hash ^ hash >> 27) * UINT64_C(0x94D049BB133111EB);
    return hash ^ hash >> 31;
}

/* Of each block. */
enum generation {
    BLOCK_TENURED, /* or free */
    BLOCK_YOUNG,
    BLOCK_CONDEMNED, /* its objects are being moved out */
};

/* The rest of a block's byte is for regions.h. */
enum {
    GENERATION_BITS = 2,
    GENERATION_MASK = (1 << GENERATION_BITS) - 1,
};

/* For an object, or any address in one. */
static inline enum generation generation_of(const void *address)
{
    return is_off_heap(address) ? BLOCK_TENURED
                                : space.generations[space_offset(address) >> BLOCK_SHIFT] & GENERATION_MASK;
}
