/* A heap that is fragmented on purpose, its estimate, and what can really be allocated in it. */
#pragma once

#include <lucidgc/statistics.h>

enum {
    MOST_BANDS = 4
};

/* Objects of any size in a range. A mix ends at the first band without a weight. */
struct band {
    size_t least_bytes;
    size_t most_bytes;
    unsigned weight; /* by bytes */
};

struct shape {
    struct band old[MOST_BANDS]; /* what fills the heap */
    bool is_layered;             /* one band after the other, not mixed */
    unsigned filled_percent;
    unsigned survivor_stride; /* one in so many of them stays */
    bool is_irregular;        /* which one is left to chance */
    struct band demand[MOST_BANDS];
};

struct trial {
    lgc_fragmentation estimate;
    size_t real_bytes; /* allocated, or under gencon promoted, before the next global collection */
};

/* Starts the collector, so a process has one trial. Under nogc the heap has no holes. */
struct trial try_shape(const struct shape *shape, const char *options, uint64_t seed);

struct shape random_shape(uint64_t seed);
