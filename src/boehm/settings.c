/* The exported variables, and the setters and getters that only store and fetch. */
#include "boehm/door.h"
#include "policy/collector.h"
#include "policy/sizing.h"

GC_word GC_gc_no;
int GC_parallel;
int GC_find_leak;
int GC_all_interior_pointers = 1;
int GC_finalize_on_demand;
int GC_dont_gc;
int GC_dont_expand;
int GC_dont_precollect;
int GC_no_dls;
GC_word GC_non_gc_bytes;
GC_word GC_free_space_divisor = NEUTRAL_SPACE_DIVISOR;
GC_word GC_max_retries;
char *GC_stackbottom;
void *GC_least_plausible_heap_addr = (void *)UINTPTR_MAX;
void *GC_greatest_plausible_heap_addr;

DEFINE_ACCESSORS(finalize_on_demand, int, GC_finalize_on_demand)
DEFINE_ACCESSORS(dont_expand, int, GC_dont_expand)
DEFINE_ACCESSORS(dont_precollect, int, GC_dont_precollect)
DEFINE_ACCESSORS(find_leak, int, GC_find_leak)
DEFINE_ACCESSORS(no_dls, int, GC_no_dls)
DEFINE_ACCESSORS(non_gc_bytes, GC_word, GC_non_gc_bytes)
DEFINE_ACCESSORS(free_space_divisor, GC_word, GC_free_space_divisor)
DEFINE_ACCESSORS(max_retries, GC_word, GC_max_retries)
DEFINE_ACCESSORS(allocd_bytes_per_finalizer, GC_word, sizing_rules.bytes_per_finalizer)
DEFINE_ACCESSORS(force_unmap_on_gcollect, int, collector.explicit_cycles_release)
DEFINE_LOCKED_ACCESSORS(disable_automatic_collection, int, collector.only_when_forced)

unsigned GC_get_version(void)
{
    return 8 << 16 | 2 << 8 | 2;
}

GC_word GC_get_gc_no(void)
{
    return GC_gc_no;
}

void GC_set_all_interior_pointers(int value)
{
    collector_lock();
    GC_all_interior_pointers = value != 0;
    if (door.started)
        door_refresh();
    collector_unlock();
}

int GC_get_all_interior_pointers(void)
{
    return GC_all_interior_pointers;
}

void GC_set_pages_executable(int value)
{
    if (!door.started)
        door.executable_heap = value != 0;
}

int GC_get_pages_executable(void)
{
    return door.executable_heap;
}

void GC_set_min_bytes_allocd(size_t bytes)
{
    sizing_rules.least_budget_bytes = bytes;
}

size_t GC_get_min_bytes_allocd(void)
{
    return max_size(sizing_rules.least_budget_bytes, 1);
}
