/* Where the survivors of a major collection lie, and whether they still do. */
#pragma once

#include "jvm/census/tally.h"

#include <stdatomic.h>

/* What ends a range's objects' stay, besides any major collection. */
enum range_life {
    UNTIL_MAJOR,
    UNTIL_YOUNG,     /* any young collection */
    UNTIL_EVACUATED, /* one of G1's mixed collections, if it takes this region */
};

enum range_contents {
    RANGE_PACKED,  /* objects back to back */
    RANGE_MARKED,  /* live ones among dead ones, whose classes may be gone */
    RANGE_ARCHIVE, /* likewise if it has any marks, or else packed */
    RANGE_SINGLE,  /* one humongous object. A young collection may free it, so its head is copied */
};

struct range {
    uintptr_t start;
    size_t bytes;
    uint8_t life, contents;
    atomic_bool is_lost;
    uint32_t region;
    uintptr_t head[3];
};

struct snapshot {
    struct census_facts facts;
    struct collection_counts counts;
    uintptr_t bitmap;
    /* So many young collections had ended when `is_lost` was last brought up to date. */
    _Atomic uint64_t reviewed_young;
    /* So many concurrent pauses have left everything as it was. */
    _Atomic uint64_t harmless_concurrent;
    bool has_movable_regions;
    size_t range_count;
    struct range *ranges;
};

/* Takes memory for the most ranges that this heap can have. */
bool snapshot_prepare(struct snapshot *snapshot);

/* Whether the collection has left a heap that can be walked. */
bool snapshot_is_possible(const struct collection *collection);

/* In the collection's pause or, under Serial and Parallel, later. */
void snapshot_take(struct snapshot *snapshot, const struct collection *collection,
                   struct collection_counts counts);

/* In each pause while one is in use, or NULL: before anything moves, and after. */
void snapshot_before_pause(const struct snapshot *snapshot);
void snapshot_after_pause(struct snapshot *snapshot, struct collection_counts counts);

/* After copying from the heap or from a class: NULL if the copy is good, or else why not. `range` may be
 * NULL. It may wait for a pause to end. */
const char *snapshot_check(const struct snapshot *snapshot, const struct range *range);

/* For reading an object that any collection may move: the copy is good if this was the same before and after.
 * It waits for a pause to end. */
uint64_t snapshot_settled_pauses(void);
