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

/* Moves the older half of the marker's stack to the list. If there is no memory for that, it goes to `drop`,
 * or stays if that is NULL. */
void worklist_spill(struct marker *marker, void (*drop)(const mark_entry *entries, size_t count));

/* For markers that come and go while the list is closed. The first leaves the stack as it is, and is false if
 * there is no memory. The second fills an empty stack, and is false if there is nothing to take. */
bool worklist_give_all(const struct marker *marker);
bool worklist_take_half(struct marker *marker);
bool worklist_is_empty(void);

/* Works off the list alone, or with the helpers. `drain` empties the leader's stack, or gives up. */
bool worklist_drain_alone(struct marker *leader, bool (*drain)(struct marker *marker));
void worklist_drain_together(struct marker *leader, bool (*drain)(struct marker *marker));

/* Reports the end of the marker's last piece of work and waits for the next.
 * False after `patience_ns` without a call for work. */
bool worklist_await_as_helper(struct marker *marker, bool was_busy, uint64_t patience_ns);

/* Has an idle helper call it. An errand that has not begun is replaced. */
void worklist_send_on_errand(void (*errand)(void));

/* Makes one waiting helper lose its patience now, or takes that back. */
void worklist_dismiss_helper(bool dismiss);

/* Empties the closed list and gives back most of its memory. */
void worklist_clear(void);

void worklist_reset_after_fork(void);
