/* The heap as the pools that management sees. Measuring needs the heap lock, to be of one instant. */
#pragma once

#include "heap/heap.h"

#include <lucidgc/pools.h>

enum {
    MOST_POOLS = 4
};

enum pool_layout {
    POOLS_TENURED,
    POOLS_GENERATIONS,
    POOLS_REGIONS, /* balanced's */
    POOLS_HEAP,    /* metronome's */
};

struct pool {
    const char *name;
    unsigned parts;
    unsigned thresholds;        /* a bit for each lgc_threshold that it supports */
    lgc_usage peak;             /* guarded by the heap lock */
    lgc_usage after_collection; /* and this by the collector lock */
};

struct pools {
    struct pool entries[MOST_POOLS];
    unsigned count;
    enum pool_layout layout;
    bool single;
    size_t most_nursery_bytes;
};

INTERNAL struct pools pools;

#define FOR_EACH_POOL(pool)                                                                                  \
    for (struct pool * (pool) = pools.entries; (pool) < pools.entries + pools.count; (pool)++)

/* Once the large-object area has been switched on or off. */
void pools_init(enum pool_layout layout, bool single);

struct heap_parts pools_measure_parts(void);
lgc_usage pools_usage(const struct heap_parts *measured, unsigned parts);
lgc_usage pools_measure(unsigned parts);

/* Before usage falls, and before peaks are read. */
void pools_note_peaks(void);

/* The same for a path that must be quick. */
static inline void pools_note_peaks_quickly(void)
{
    if (pools.count > 1 || heap_summary().used_bytes > pools.entries[0].peak.used_bytes)
        pools_note_peaks();
}

/* Whether local cycles manage it. */
static inline bool pool_is_scavenged(const struct pool *pool)
{
    return pools.layout == POOLS_REGIONS || !(pool->parts & PARTS_TENURED);
}
