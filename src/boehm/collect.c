/* Asking for cycles, forbidding them, and sizing the heap. */
#include "boehm/allocation.h"
#include "policy/collector.h"
#include "policy/sizing.h"

/* Enough to cover the frames of the call that came before, and little enough for a small stack. */
enum {
    CLEARED_STACK_BYTES = 2048
};

static int never_stop(void)
{
    return 0;
}

static GC_stop_func unless_default(GC_stop_func stop)
{
    return stop == never_stop ? NULL : stop;
}

void GC_set_stop_func(GC_stop_func stop)
{
    collector_lock();
    collector.should_abandon = unless_default(stop);
    collector_unlock();
}

GC_stop_func GC_get_stop_func(void)
{
    GC_stop_func stop = collector.should_abandon;
    return stop ? stop : never_stop;
}

NOINLINE void *GC_clear_stack(void *result)
{
    char below[CLEARED_STACK_BYTES];
    explicit_bzero(below, sizeof below);
    return result;
}

/* A program that asks for a cycle expects what it has dropped to die, so the frames that lead to
 * the cycle must not show words that earlier calls left there. */
static int collect(enum cycle_cause cause, GC_stop_func stop)
{
    door_enter();
    GC_clear_stack(NULL);
    return collector_collect(
        (struct cycle_order){.cause = cause, .reason = "requested", .should_abandon = stop});
}

void GC_gcollect(void)
{
    collect(CAUSE_EXPLICIT, collector.should_abandon);
}

void GC_gcollect_and_unmap(void)
{
    collect(CAUSE_RELEASE, NULL);
}

int GC_try_to_collect(GC_stop_func stop)
{
    return collect(CAUSE_EXPLICIT, unless_default(stop));
}

void GC_disable(void)
{
    collector_lock();
    GC_dont_gc++;
    collector_unlock();
}

void GC_enable(void)
{
    collector_lock();
    GC_dont_gc--;
    collector_unlock();
}

int GC_is_disabled(void)
{
    return GC_dont_gc != 0;
}

int GC_expand_hp(size_t bytes)
{
    door_start();
    collector_lock();
    bool grown = sizing_raise_floor(add_sizes(GC_get_heap_size(), bytes));
    collector_unlock();
    return grown;
}

void GC_set_max_heap_size(GC_word bytes)
{
    collector_lock();
    sizing_rules.program_max_bytes = bytes;
    if (door.started)
        sizing_apply_limits();
    collector_unlock();
}
