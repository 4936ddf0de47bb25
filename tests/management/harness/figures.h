/* The interface's figures as return values. */
#pragma once

#include <lucidgc/management.h>

enum {
    MOST_POOLS = 8
};

lgc_heap heap_now(void);
lgc_statistics statistics_now(void);
lgc_allocation own_allocation(void);
lgc_setting setting_of(const char *key);

size_t pool_index(const char *name);
lgc_pool pool_at(size_t index);
lgc_pool pool_named(const char *name);

/* The pools in which small old objects and large ones lie. They may be the same. */
size_t small_pool(void);
size_t large_pool(void);

size_t last_pool(void);

lgc_cycle_type requested_global_type(void);
lgc_cycle_type requested_local_type(void);

size_t global_collector(void);
lgc_collector collector_at(size_t index);
lgc_cycle last_cycle_of(size_t collector);

/* These fail if no cycle runs, and return the one that did. */
lgc_cycle collect_for(lgc_cause cause);
lgc_cycle collect(void);
lgc_cycle scavenge(void);

/* Allocates garbage until a cycle has ended. */
void allocate_until_cycle(void);
