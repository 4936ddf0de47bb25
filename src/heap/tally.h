/* What has been allocated in the current round of the allocation statistics. Guarded by the heap lock. */
#pragma once

#include "heap/kind.h"
#include "heap/span.h"

#include <lucidgc/statistics.h>

enum {
    TOP_COUNTERS = 16,
    /* Four to each power of two, from 8 bytes on. */
    SIZE_RANKS = 4 * 42,
    SMALL_SIZE_STEP_BYTES = 8,
};

static inline unsigned size_rank_of(size_t bytes)
{
    unsigned power = 63 - (unsigned)__builtin_clzll(bytes | 8);
    return (unsigned)min_size(4 * (power - 3) + (bytes >> (power - 2) & 3), SIZE_RANKS - 1);
}

static inline size_t size_rank_bytes(unsigned rank)
{
    return (size_t)(4 + rank % 4) << (rank / 4 + 1);
}

/* The heaviest sizes, by the space-saving algorithm: a newcomer takes over the lightest counter. */
struct top_sizes {
    size_t sizes[TOP_COUNTERS];
    uint64_t bytes[TOP_COUNTERS];
};

void top_sizes_add(struct top_sizes *top, size_t size, uint64_t bytes);

struct amount {
    uint64_t count;
    uint64_t bytes;
};

struct ranked_sizes {
    unsigned first, end; /* all others are zero */
    struct amount ranks[SIZE_RANKS];
};

void ranked_sizes_add(struct ranked_sizes *sizes, unsigned rank, struct amount amount);
void ranked_sizes_clear(struct ranked_sizes *sizes);

enum tally_area {
    TALLY_NURSERY,
    TALLY_SMALL,
    TALLY_LARGE,
    TALLY_AREAS,
};

struct area_tally {
    uint64_t bytes; /* of the objects in the next two */
    struct top_sizes sizes;
    struct ranked_sizes classes;
    struct ranked_sizes buffers;
};

/* How the tenured space's smaller objects divide up, which only the estimate of fragmentation needs. */
struct small_demand {
    uint64_t cell_bytes[KIND_LIMIT][SIZE_CLASS_COUNT];
    /* Precise objects are not seen one by one. Each buffer counts for the size that asked for it. */
    uint64_t sampled_bytes[LGC_LEAST_PROFILED_BYTES / SMALL_SIZE_STEP_BYTES];
};

struct tally {
    size_t calls_left; /* of tally_objects; then it rings the doorbell */
    struct area_tally areas[TALLY_AREAS];
    struct small_demand small;
};

/* NULL while there are no statistics. It may be looked at without the lock, but not followed. */
INTERNAL struct tally *tally;

/* These need the lock and a tally. The objects have at least LGC_LEAST_PROFILED_BYTES. */
void tally_objects(enum tally_area area, size_t bytes, size_t count);
void tally_buffer(size_t bytes);
void tally_cells(const struct span *span, ptrdiff_t bytes);

/* This needs neither, but a thread that cannot be stopped. */
void tally_objects_locking(enum tally_area area, size_t bytes, size_t count);
