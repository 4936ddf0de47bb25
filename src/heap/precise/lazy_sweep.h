/* Sweeping the tenured space while the program runs. A span is offered for allocation once it has been swept.
 * Until then its dead objects keep their mark bytes, though what they refer to may be gone. */
#pragma once

#include "heap/precise/mixed.h"
#include "heap/precise/sweep.h"

/* From the first call below until the last. */
INTERNAL bool lazy_sweep_is_open;

/* With the world stopped, after a global trace. */
void lazy_sweep_begin(bool thorough);

/* For any threads. Sweeps a few spans and returns their size, or 0 if none is left to begin. */
size_t lazy_sweep_step(void);
bool lazy_sweep_is_done(void);

/* With the world stopped: sweeps the rest. */
struct survivors lazy_sweep_end(void);

/* These two need the world stopped. */

static inline bool span_awaits_sweep(struct span *span)
{
    return UNLIKELY(lazy_sweep_is_open) && *span_epoch(span) != space.epoch &&
           mixed_generation(span) == BLOCK_TENURED;
}

static inline bool object_awaits_freeing(const char *object)
{
    return UNLIKELY(lazy_sweep_is_open) && !is_off_heap(object) && span_awaits_sweep(span_of(object)) &&
           !(*mark_of(object) & START_REACHED);
}
