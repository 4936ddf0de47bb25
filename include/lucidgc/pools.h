/* The heap, its pools and its limits. */
#ifndef LUCIDGC_POOLS_H
#define LUCIDGC_POOLS_H

#include "base.h"

/* used + free = total <= max. Memory in a thread's own buffer counts as used. Between the survivors of the
 * last collection, free bytes include gaps that may turn out too small to use. This struct never grows. */
typedef struct lgc_usage {
    size_t used_bytes;
    size_t free_bytes;
    size_t total_bytes;
    size_t max_bytes;
} lgc_usage;

typedef struct lgc_heap {
    const char *policy;
    bool collects; /* false under nogc */
    lgc_usage usage;
    /* Every object lies in [base, top) or in the off-heap area. `top` rises as the heap grows. */
    const char *base;
    const char *top;
    /* Very large precise objects have addresses of their own, and their memory goes back to the system when
     * they die. They count towards the heap and its tenured pool. All zero where there is no such area. */
    const char *off_heap_base;
    const char *off_heap_top;
    size_t off_heap_used_bytes; /* their footprints */
    /* Heap sizes are multiples of this. */
    size_t alignment_bytes;
    /* No size up to this overflows on its way through the allocator. Larger ones fail at once. */
    size_t largest_request_bytes;
} lgc_heap;

LGC_API void lgc_get_heap(lgc_heap *heap, size_t heap_bytes);

typedef enum lgc_threshold {
    LGC_THRESHOLD_USAGE = 0,      /* compared with the used bytes as they grow */
    LGC_THRESHOLD_COLLECTION = 1, /* compared with them after each collection of the pool */
} lgc_threshold;

/* This struct never grows. */
typedef struct lgc_threshold_state {
    bool supported;
    size_t bytes; /* 0 if it is not set */
    uint64_t crossings;
} lgc_threshold_state;

typedef struct lgc_pool {
    const char *name;
    lgc_usage now;
    lgc_usage peak; /* at the moment when most was used */
    /* When a collector that manages the pool last ended a cycle; all zero before that. */
    lgc_usage after_collection;
    lgc_threshold_state usage_threshold;
    lgc_threshold_state collection_threshold;
} lgc_pool;

/* Fills in up to `capacity` pools, all from one instant, and returns how many there are. Their totals and
 * free bytes add up to the heap's. Other functions name a pool by its index here, which never changes. */
LGC_API size_t lgc_get_pools(lgc_pool *pools, size_t capacity, size_t pool_bytes);

/* Makes the present usage the peak. */
LGC_API bool lgc_reset_peak(size_t pool, lgc_error *error);

/* When the used bytes reach `bytes`, the crossing is counted and the hooks are told. That happens again
 * only after they have been seen below it, or it has been set anew. 0 removes the threshold. */
LGC_API bool lgc_set_threshold(size_t pool, lgc_threshold threshold, size_t bytes, lgc_error *error);

/* The soft maximum: the heap stays below it while the live data allows. 0 is none.
 * It is rounded down to the heap's alignment, and must lie between the initial size and the maximum.
 * Free memory above it goes back at once, unless the caller is a hook, and the rest after the next
 * collections. */
LGC_API size_t lgc_softmx(void);
LGC_API bool lgc_set_softmx(size_t bytes, lgc_error *error);

/* An object's size with alignment, and all the memory that it accounts for: that, the rest of its last
 * block, a stored hash, a continuation's stack. Neither is a safepoint. */
LGC_API size_t lgc_object_size(const void *object);
LGC_API size_t lgc_object_footprint(const void *object);

#endif
