/* How sticky generations share the budget. docs/dirty-pages.md gives the rule.
 * Everything needs the collector lock. */
#pragma once

#include "policy/cycle.h"

void sticky_sizing_init(size_t min_nursery_bytes, size_t max_nursery_bytes);

/* NULL if a scavenge will do. */
const char *sticky_sizing_reason_for_global(void);

/* For a full heap. */
bool sticky_sizing_scavenge_could_help(void);

/* The value of heap.taken_bytes at which the nursery is next to be looked at. */
size_t sticky_sizing_next_look_bytes(void);

/* In the pause, once the heap has been swept. */
void sticky_sizing_after_scavenge(const struct cycle *cycle);
void sticky_sizing_after_global(const struct cycle *cycle);
