/* The work that markers share. It grows as needed, and takes what overflows their own stacks. */
#pragma once

#include "trace/marker.h"

#include <stdatomic.h>

/* On a line of its own: every marker reads it all the time, and it seldom changes. */
struct worklist_demand {
    atomic_bool wanted;
} CACHE_ALIGNED;

INTERNAL struct worklist_demand worklist_demand;

/* Whether a marker is idle and the list is empty. */
static inline bool worklist_is_wanted(void)
{
    return atomic_load_explicit(&worklist_demand.wanted, memory_order_relaxed);
}

/* False if there is no memory for them. */
bool worklist_give(const mark_entry *entries, size_t count);

/* Fills the marker's empty stack, if the list has anything. For the leader when it works alone. */
bool worklist_take(struct marker *marker);

/* The leader lets helpers in. The list closes itself when no work is left anywhere. */
void worklist_open(void);

/* Reports the end of the marker's last piece of work and waits for the next. False once the list closes. */
bool worklist_await_as_leader(struct marker *marker);

/* The same, but waits through closed times too. False after `patience_ns` without a call for work. */
bool worklist_await_as_helper(struct marker *marker, bool was_busy, uint64_t patience_ns);

/* Empties the closed list and gives back most of its memory. */
void worklist_clear(void);

void worklist_reset_after_fork(void);
