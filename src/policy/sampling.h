/* Events for single allocations. */
#pragma once

#include "trace/mutator.h"

#include <lucidgc/allocation.h>

/* Changed only with the world stopped. */
struct sampling {
    size_t interval_bytes;
    size_t low_bytes;
    size_t high_bytes;
};

INTERNAL struct sampling sampling;

/* Whether some objects of at most this size must be looked at one by one. */
static inline bool sampling_sees_sizes_up_to(size_t bytes)
{
    return sampling.interval_bytes != LGC_SAMPLING_OFF ||
           sampling.low_bytes <= min_size(sampling.high_bytes, bytes);
}

static inline bool sampling_is_on(void)
{
    return sampling_sees_sizes_up_to(SIZE_MAX);
}

/* With the world stopped, after a change: no thread's next allocation is inline. */
void sampling_alert_threads(void);

/* After it, for a new interval: every thread counts from now. */
void sampling_restart_counts(void);

/* How much the thread may allocate, in objects of at most `largest_bytes`, without calling sampling_note. */
size_t sampling_room_bytes(const struct mutator *self, size_t largest_bytes);

/* Counts an object, and reports it if that is due. It may be a safepoint, so `root` must be one. */
void sampling_note(struct mutator *self, void *const *root, lgc_type type, size_t bytes);

/* Reports that memory has run out. A safepoint. */
void sampling_note_failure(lgc_type type, size_t bytes);
