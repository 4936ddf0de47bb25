/* Memory that the kernel has yet to supply costs more to touch than to copy into. So that a pause need not,
 * the program touches what the next promotion is going to take, a little at a time as it fills eden. */
#pragma once

#include "heap/heap.h"

/* Guarded by the heap lock. */
struct pretouch {
    size_t wanted_bytes;    /* of free blocks in memory */
    size_t eden_free_bytes; /* the next step is due once eden has less; read without the lock */
};

INTERNAL struct pretouch pretouch;

/* With the world stopped, once eden has been filled. */
void pretouch_plan(size_t wanted_bytes);

static inline bool pretouch_is_due(void)
{
    return __atomic_load_n(&heap.eden.free_bytes, __ATOMIC_RELAXED) <
           __atomic_load_n(&pretouch.eden_free_bytes, __ATOMIC_RELAXED);
}

/* For a running thread. Touches at most one huge page. */
void pretouch_step(void);

/* At start-up: touches so much at once. */
void pretouch_all(size_t bytes);
