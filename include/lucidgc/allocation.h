/* Who allocates how much, and events for single objects. Sizes are those of lgc_object_size. */
#ifndef LUCIDGC_ALLOCATION_H
#define LUCIDGC_ALLOCATION_H

#include "base.h"

typedef struct lgc_allocation {
    int64_t thread_id;    /* the system's, as from gettid */
    uint64_t total_bytes; /* since the thread was attached */
    uint64_t bytes_since_collection;
} lgc_allocation;

/* The calling thread's counts, which are zero if it is not attached. */
LGC_API void lgc_get_own_allocation(lgc_allocation *allocation, size_t allocation_bytes);

/* Fills in up to `capacity` attached threads and returns how many there are. It stops them for a moment. */
LGC_API size_t lgc_get_allocations(lgc_allocation *allocations, size_t capacity, size_t allocation_bytes);

/* Both setters hold for every thread by the time that they return. */

#define LGC_SAMPLING_OFF SIZE_MAX

/* Each thread reports the object with which it has allocated `bytes` since the last one that it reported,
 * as LGC_EVENT_ALLOCATION_SAMPLED. So 0 reports every object. Off at first. */
LGC_API void lgc_set_sampling_interval(size_t bytes);
LGC_API size_t lgc_sampling_interval(void);

/* Every object of `low_bytes` to `high_bytes`, both included, is reported as LGC_EVENT_ALLOCATION_IN_RANGE.
 * A range with low above high is empty, as it is at first. One that has small sizes in it slows down every
 * allocation. */
LGC_API void lgc_set_size_range(size_t low_bytes, size_t high_bytes);
LGC_API void lgc_get_size_range(size_t *low_bytes, size_t *high_bytes);

#endif
