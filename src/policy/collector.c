#include "policy/collector.h"

#include "os/memory.h"
#include "os/resources.h"
#include "policy/cycle.h"
#include "policy/sizing.h"
#include "trace/world.h"

#include <errno.h>

/* Beyond this many, markers wait for memory and for each other. */
enum {
    MOST_DEFAULT_MARKERS = 16
};

struct collector collector = {.policy = &optthruput_policy};

/* Too big for a small stack, and static data would be a root. */
static struct marker *leader;

bool collector_init(void)
{
    leader = os_map(sizeof *leader);
    return leader != NULL;
}

unsigned collector_marker_limit(void)
{
    static unsigned cpu_count;
    if (collector.markers)
        return collector.markers;
    if (!cpu_count)
        cpu_count = os_cpu_count();
    return (unsigned)min_size(cpu_count, MOST_DEFAULT_MARKERS);
}

/* Frames from here down are not roots, so what the collector leaves in them keeps nothing alive. */
static void *run_cycle(void *order, char *stack_pointer)
{
    int saved_errno = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    mutator_set_position(current_mutator, stack_pointer);
    collector.busy = true;

    struct cycle cycle = {.order = *(const struct cycle_order *)order, .marker = leader};
    cycle_begin(&cycle, ++collector.last_cycle_id);
    collector.policy->collect(&cycle);
    cycle_end(&cycle);

    collector.busy = false;
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
    return cycle.record.abandoned ? NULL : order;
}

bool collector_run_cycle(struct cycle_order order)
{
    if (order.should_abandon && order.should_abandon())
        return false;
    return cpu_with_registers_on_stack(run_cycle, &order) != NULL;
}

static void *collect_running(void *context)
{
    const struct cycle_order *order = context;
    collector_lock();
    collector_refresh();
    bool wanted =
        order->cause != CAUSE_ALLOCATION || (!collector.only_when_forced && sizing_budget_is_spent());
    bool collected = wanted && collector_can_collect() && collector_run_cycle(*order);
    collector_unlock();
    return collected ? context : NULL;
}

static void *collect_and_finalize(void *order)
{
    if (!collect_running(order))
        return NULL;
    collector_after_cycle();
    return order;
}

bool collector_collect(enum cycle_cause cause, int (*should_abandon)(void))
{
    struct cycle_order order = {.cause = cause, .should_abandon = should_abandon};
    return mutator_run_unblocked(current_mutator, collect_and_finalize, &order) != NULL;
}

bool collector_collect_if_due(void)
{
    return collector_collect(CAUSE_ALLOCATION, collector.should_abandon);
}

void collector_collect_if_due_quietly(void)
{
    struct cycle_order order = {.cause = CAUSE_ALLOCATION, .should_abandon = collector.should_abandon};
    if (mutator_run_unblocked(current_mutator, collect_running, &order))
        atomic_store(&collector.owes_finalizers, true);
}
