#include "policy/collector.h"

#include "os/memory.h"
#include "os/resources.h"
#include "policy/cycle.h"
#include "policy/kickoff.h"
#include "policy/overlap.h"
#include "policy/sizing.h"
#include "trace/world.h"

#include <errno.h>

/* Beyond this many, markers wait for memory and for each other. */
enum {
    MOST_DEFAULT_MARKERS = 16
};

struct collector collector;

static unsigned cpu_count;

/* Too big for a small stack, and static data would be a root. */
static struct marker *leader;

bool collector_init(void)
{
    leader = os_map(sizeof *leader);
    return leader != NULL;
}

unsigned collector_marker_limit(void)
{
    if (collector.markers)
        return collector.markers;
    if (!cpu_count)
        cpu_count = os_cpu_count();
    return (unsigned)min_size(cpu_count, MOST_DEFAULT_MARKERS);
}

void collector_forget_cpu_count(void)
{
    cpu_count = 0;
}

bool collector_lock_unless_stuck(void)
{
    for (uint64_t since_ns = 0; !collector_lock_briefly();) {
        since_ns = atomic_load(&collector.awaits_loader) ? since_ns ?: os_now_ns() : 0;
        if (since_ns && os_now_ns() - since_ns > LOADER_PATIENCE_NS)
            return false;
    }
    return true;
}

struct entry {
    void *(*body)(void *context);
    void *context;
};

/* Frames from here down are not roots, so what the collector leaves in them keeps nothing alive. */
static void *enter(void *context, char *stack_pointer)
{
    const struct entry *entry = context;
    int saved_errno = errno;
    int cancel_state;
    bool was_busy = collector.busy;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    mutator_set_position(current_mutator, stack_pointer);
    collector.busy = true;
    void *result = entry->body(entry->context);
    collector.busy = was_busy;
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
    return result;
}

void *collector_enter(void *(*body)(void *context), void *context)
{
    return cpu_with_registers_on_stack(enter, &(struct entry){body, context});
}

struct marker *collector_leader(void)
{
    return leader;
}

static void *run_cycle(void *order)
{
    struct cycle cycle = {.order = *(const struct cycle_order *)order, .marker = leader};
    if (collector.policy->plan)
        collector.policy->plan(&cycle.order);
    if (cycle.order.type == CYCLE_GLOBAL)
        overlap_finish(cycle.order.reason);
    cycle_begin(&cycle, false);
    if (cycle.order.type == CYCLE_GLOBAL)
        collector.policy->collect(&cycle);
    else if (cycle.order.type == CYCLE_SCAVENGE)
        collector.policy->scavenge(&cycle);
    cycle_end(&cycle);
    if (cycle.order.type == CYCLE_GLOBAL)
        kickoff_plan();
    return cycle.record.abandoned ? NULL : order;
}

bool collector_run_cycle(struct cycle_order order)
{
    if (order.should_abandon && order.should_abandon())
        return false;
    return collector_enter(run_cycle, &order) != NULL;
}

struct errand {
    struct cycle_order order;
    bool only_if_due;
};

static bool is_wanted(const struct errand *errand)
{
    if (collector.ignores_explicit_cycles && cause_is_explicit(errand->order.cause))
        return false;
    if (errand->order.type == CYCLE_EPSILON)
        return !collector.busy;
    if (errand->only_if_due && (collector.only_when_forced || !sizing_budget_is_spent()))
        return false;
    return collector_can_collect();
}

static void *collect_running(void *context)
{
    const struct errand *errand = context;
    collector_lock();
    collector_refresh();
    bool collected = is_wanted(errand) && collector_run_cycle(errand->order);
    collector_unlock();
    return collected ? context : NULL;
}

static void *collect_and_finalize(void *errand)
{
    if (!collect_running(errand))
        return NULL;
    collector_after_cycle();
    return errand;
}

bool collector_collect(struct cycle_order order)
{
    return mutator_run_unblocked(current_mutator, collect_and_finalize, &(struct errand){order, false}) !=
           NULL;
}

static struct errand errand_if_due(void)
{
    return (struct errand){
        {.cause = CAUSE_ALLOCATION, .reason = "budget spent", .should_abandon = collector.should_abandon},
        true};
}

bool collector_collect_if_due(void)
{
    struct errand errand = errand_if_due();
    return mutator_run_unblocked(current_mutator, collect_and_finalize, &errand) != NULL;
}

void collector_collect_if_due_quietly(void)
{
    struct errand errand = errand_if_due();
    if (mutator_run_unblocked(current_mutator, collect_running, &errand))
        atomic_store(&collector.owes_finalizers, true);
}
