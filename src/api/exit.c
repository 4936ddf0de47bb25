/* The recorder's last work, when the process ends. */
#include "api/census.h"
#include "api/management.h"
#include "api/recorder.h"
#include "policy/sampler.h"
#include "trace/graph.h"
#include "trace/world.h"

/* At exit, for a lock that another thread holds. The files are readable as they are. */
#define EXIT_PATIENCE_NS (1 * NS_PER_S)

/* Exit is no safepoint: the thread's frames may be gone. So a cycle that waits for it keeps the lock. */
static bool lock_without_stopping(void)
{
    if (!world.cooperative || collector_lock_depth)
        return collector_lock_briefly();
    if (collector_lock_if_free())
        return true;
    os_sleep(NS_PER_MS);
    return false;
}

static bool is_awaited(void)
{
    return world.cooperative && current_mutator &&
           atomic_load(&current_mutator->state) == MUTATOR_STOP_REQUESTED;
}

/* Needs the collector lock. What this thread has left half done stays so. */
static bool is_interrupted(void)
{
    return outputs_are_busy() || collector.busy || sampler.is_busy ||
           (current_mutator && current_mutator->unstoppable);
}

/* A signal handler that exits may have interrupted the holder of either lock. */
static bool lock_at_exit(void)
{
    uint64_t end_ns = os_now_ns() + EXIT_PATIENCE_NS;
    while (!lock_without_stopping())
        if (is_awaited() || os_now_ns() > end_ns)
            return false;
    bool is_free = false;
    while (!is_interrupted() && !is_free && os_now_ns() < end_ns)
        is_free = lock_try(&heap.lock) || lock_wait(&heap.lock);
    if (is_free)
        lock_release(&heap.lock);
    else
        collector_unlock();
    return is_free;
}

/* Threads that stop only of their own accord may never do so, and this one's frames may be gone. */
static bool can_collect_at_exit(void)
{
    FOR_EACH_MUTATOR (mutator)
        if (world.cooperative &&
            (mutator == current_mutator ? mutator->inlined.frames != NULL : !mutator_is_blocked(mutator)))
            return false;
    return collector_lock_depth == 1 && !events_are_being_told() &&
           (!current_mutator || !mutator_is_blocked(current_mutator)) && !graph_door.has_lost_roots();
}

/* Without it, what has been allocated since the last cycle would pass for live. */
static void take_last_census(void)
{
    const struct options *options = &engine.options;
    bool is_wanted = outputs_path(LGC_OUTPUT_PPROF) ||
                     (outputs_path(LGC_OUTPUT_JFR) &&
                      (options->census || options->census_interval_ns || recorder_wants_sites()));
    if (!is_wanted || !can_collect_at_exit())
        return;
    census_take(outputs_has(LGC_OUTPUT_DUMP) ? LGC_CENSUS_REFERENCES : 0, "exit", &(lgc_error){0});
    /* Another thread would run them, after the program's destructors. */
    atomic_store(&collector.owes_finalizers, false);
}

/* After the program's own handlers and destructors, which may still collect. */
static __attribute__((destructor(101))) void finish_at_exit(void)
{
    if (outputs_has_any() && lock_at_exit()) {
        world.is_exiting = true;
        take_last_census();
        recorder_stop_files();
        collector_unlock();
    }
}
