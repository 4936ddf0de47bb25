#include "boehm/finalization.h"

#include "boehm/allocation.h"
#include "trace/finalizers.h"

GC_finalizer_notifier_proc GC_finalizer_notifier;
static GC_await_finalize_proc on_ready;

DEFINE_LOCKED_ACCESSORS(finalizer_notifier, GC_finalizer_notifier_proc, GC_finalizer_notifier)
DEFINE_LOCKED_ACCESSORS(await_finalize_proc, GC_await_finalize_proc, on_ready)

static void set_finalizer(void *object, enum finalizer_order order, GC_finalization_proc run, void *data,
                          GC_finalization_proc *old_run, void **old_data)
{
    if (GC_find_leak)
        return;
    door_enter();
    struct finalizer previous = {0};
    collector_lock();
    bool done = cell_around(object) != object || !object ||
                finalizers_set((struct finalizer){{.key = object, .tag = order}, run, data}, &previous);
    if (done && old_run)
        *old_run = previous.run;
    if (done && old_data)
        *old_data = previous.data;
    unlock_after_weak_entry(finalizers.registered.count);
    GC_reachable_here(object);
    if (!done)
        allocation_failed(sizeof previous);
}

#define DEFINE_REGISTRATION(name, order)                                                                     \
    void name(void *object, GC_finalization_proc run, void *data, GC_finalization_proc *old_run,             \
              void **old_data)                                                                               \
    {                                                                                                        \
        set_finalizer(object, order, run, data, old_run, old_data);                                          \
    }

DEFINE_REGISTRATION(GC_register_finalizer, ORDER_TOPOLOGICAL)
DEFINE_REGISTRATION(GC_register_finalizer_ignore_self, ORDER_IGNORE_SELF)
DEFINE_REGISTRATION(GC_register_finalizer_no_order, ORDER_NONE)
DEFINE_REGISTRATION(GC_register_finalizer_unreachable, ORDER_LAST)

int GC_should_invoke_finalizers(void)
{
    return finalizers_are_ready();
}

static NOINLINE bool run_next(void)
{
    struct finalizer finalizer;
    collector_lock();
    bool taken = finalizers_take_ready(&finalizer);
    collector_unlock();
    if (taken) {
        finalizer.run(finalizer.entry.key, finalizer.data);
        /* A copy left on the stack would keep the object through the next cycle. */
        explicit_bzero(&finalizer, sizeof finalizer);
    }
    return taken;
}

int GC_invoke_finalizers(void)
{
    int count = 0;
    while (finalizers_are_ready() && door_enter() && run_next())
        count++;
    return count;
}

void GC_finalize_all(void)
{
    for (bool more = true; more; GC_invoke_finalizers()) {
        collector_lock();
        more = finalizers.registered.count != 0;
        finalizers_make_all_ready();
        collector_unlock();
    }
}

/* A finalizer that allocates causes cycles, whose finalizers would nest without end. But one that
 * jumps out never says that it has finished, so nesting is only made rarer at each level. */
static void invoke_unless_deeply_nested(void)
{
    static THREAD_LOCAL unsigned depth;
    static THREAD_LOCAL unsigned skipped;
    if (depth && ++skipped < 1U << min_size(2 * (size_t)depth, 30))
        return;
    skipped = 0;
    depth++;
    GC_invoke_finalizers();
    depth = 0;
}

void finalization_after_cycle(void)
{
    static GC_word notified_cycle;
    if (!finalizers_are_ready())
        return;
    GC_finalizer_notifier_proc notify = GC_finalizer_notifier;
    GC_word cycle = GC_gc_no;
    if (!GC_finalize_on_demand)
        invoke_unless_deeply_nested();
    else if (notify && __atomic_exchange_n(&notified_cycle, cycle, __ATOMIC_RELAXED) != cycle)
        notify();
}

void finalization_announce_ready(void)
{
    for (size_t i = finalizers.ready_end - finalizers.newly_ready; on_ready && i < finalizers.ready_end; i++)
        on_ready(((const struct finalizer *)finalizers.ready.data)[i].entry.key);
}
