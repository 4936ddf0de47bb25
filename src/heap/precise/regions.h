/* The candidates for evacuation: sparse tenured spans, in batches that are emptied as a whole. A candidate
 * has its batch's number beside its generation. Its gaps count as free, but nothing is allocated in them.
 * There are none while a global cycle is open. Everything needs the collector lock. */
#pragma once

#include "heap/precise/mixed.h"

enum {
    /* Batches are numbered from 1. */
    BATCH_LIMIT = (UINT8_MAX >> GENERATION_BITS) + 1
};

/* Its spans are linked as in a source. */
struct batch {
    uint32_t first_block;
    size_t spans;
    size_t live_bytes;
};

struct regions {
    uint64_t candidates; /* bit n is set while batch n is one */
    uint64_t condemned;
    struct batch batches[BATCH_LIMIT];
};

INTERNAL struct regions regions;

#define FOR_EACH_BATCH(number, set)                                                                          \
    for (uint64_t number##_left = (set), (number);                                                           \
         number##_left && ((number) = (uint64_t)__builtin_ctzll(number##_left), true);                       \
         number##_left &= number##_left - 1)

/* Zero unless the address lies in a candidate. */
static inline unsigned batch_of(const void *address)
{
    return is_off_heap(address) ? 0
                                : space.generations[space_offset(address) >> BLOCK_SHIFT] >> GENERATION_BITS;
}

static inline size_t batch_free_bytes(const struct batch *batch)
{
    return batch->spans * MIXED_SPAN_BYTES - batch->live_bytes;
}

struct candidate_rules {
    size_t most_span_bytes;  /* that are live */
    size_t most_batch_bytes; /* the same, unless it is one span */
    size_t least_gain_bytes; /* of all together, or there are none */
};

/* With the world stopped, every bumper retired and no candidates: makes them, the emptiest first. */
void regions_choose(struct candidate_rules rules);

/* Makes ordinary tenured spans of a batch again. The world may be running. */
void regions_release(size_t number);

/* Before a local trace, and after it. The second frees the spans in which nothing had to stay, and counts
 * them. `moved_bytes` have been copied out of them. */
void regions_condemn(size_t number);
size_t regions_reclaim(size_t moved_bytes);

void regions_visit_candidates(void (*visit)(const struct span *span, void *context), void *context);
