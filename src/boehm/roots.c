/* What the program says about its roots. */
#include "trace/roots.h"

#include "boehm/door.h"
#include "os/output.h"

/* Programs call the procedure that they replace. In Boehm it scans the threads; here that comes after. */
static void push_no_roots(void)
{
}

GC_push_other_roots_proc GC_push_other_roots = push_no_roots;

DEFINE_ACCESSORS(push_other_roots, GC_push_other_roots_proc, GC_push_other_roots)

bool door_has_root_callback(void)
{
    return GC_push_other_roots && GC_push_other_roots != push_no_roots;
}

static void add_range(struct range_set *set, const char *start, const char *end)
{
    collector_lock();
    if (start < end && !range_set_add(set, start, end))
        os_fatal("out of memory while recording a range of roots");
    collector_unlock();
}

/* Only whole words inside a range are roots. */
void GC_add_roots(void *start, void *end)
{
    door_start();
    add_range(&roots.registered, (const char *)round_up((uintptr_t)start, sizeof start),
              (const char *)round_down((uintptr_t)end, sizeof end));
}

void GC_remove_roots(void *start, void *end)
{
    collector_lock();
    range_set_remove_inside(&roots.registered, start, end);
    collector_unlock();
}

void GC_clear_roots(void)
{
    door_start();
    collector_lock();
    range_set_clear(&roots.registered);
    collector_unlock();
}

void GC_exclude_static_roots(void *start, void *end)
{
    add_range(&roots.excluded, start, end);
}

void GC_clear_exclusion_table(void)
{
    collector_lock();
    range_set_clear(&roots.excluded);
    collector_unlock();
}

void GC_register_has_static_roots_callback(GC_has_static_roots_func filter)
{
    collector_lock();
    roots.wants_segment = filter;
    collector_unlock();
}

int GC_is_tmp_root(void *address)
{
    collector_lock();
    roots.scan_static_data = !GC_no_dls;
    bool found = roots_static_data_contains(address);
    collector_unlock();
    return found;
}

void GC_register_displacement(size_t displacement)
{
    collector_lock();
    mark_rules_add_displacement(displacement);
    collector_unlock();
}
