#include "policy/precise/local.h"

#include "heap/precise/nursery.h"
#include "heap/precise/regions.h"
#include "policy/kickoff.h"
#include "policy/ledger.h"
#include "policy/overlap.h"
#include "policy/precise/excessive.h"
#include "policy/precise/forecast.h"
#include "policy/precise/steps.h"
#include "policy/precise/young.h"
#include "policy/team.h"
#include "trace/precise/loaders.h"
#include "trace/precise/thread.h"
#include "trace/precise/tracer.h"

static void percolate(struct cycle_order *order, enum cycle_cause cause, const char *reason)
{
    order->type = CYCLE_GLOBAL;
    order->cause = cause;
    order->reason = reason;
}

static bool has_just_percolated(void)
{
    const struct cycle_record *last = &ledger.global.last;
    return last->id == collector.last_cycle_id &&
           (last->cause == CAUSE_PERCOLATE || last->cause == CAUSE_PERCOLATE_AGGRESSIVE);
}

static void plan_scavenge(struct cycle_order *order)
{
    while (young_lacks_tenured_room() && overlap_make_room())
        young_note_room();
    /* Otherwise a scavenge leaves the survivors where they are. */
    if (threads_forbid_moving() && (order->is_requested || young_has_earned_global()))
        percolate(order, CAUSE_PERCOLATE_CRITICAL, "critical region");
    else if (loaders_recently_added() >= precise_options.unload_after)
        percolate(order, CAUSE_PERCOLATE_UNLOADING, "many loaders");
    else if (young_lacks_tenured_room())
        percolate(order, has_just_percolated() ? CAUSE_PERCOLATE_AGGRESSIVE : CAUSE_PERCOLATE, "heap full");
    else if (!overlap.cycle && !kickoff_is_planned() && young_has_spent_budget(order->is_requested))
        percolate(order, order->is_requested ? CAUSE_PERCOLATE : order->cause, "budget spent");
}

void local_plan(struct cycle_order *order)
{
    if (order->type == CYCLE_SCAVENGE)
        plan_scavenge(order);
    excessive_plan(order);
}

void local_step_evacuate(struct cycle *cycle, size_t old_work_bytes)
{
    struct local_work work = {young_occupied_bytes(), old_work_bytes};
    young_note_allocation();
    precise_step_trace(cycle);
    forecast_learn(cycle, work);
    struct kept_objects kept = nursery_reclaim(trace.ran_out_of_room ? TENURE_ALL
                                               : trace.moves         ? TENURE_FULL_OR_OLD
                                                                     : TENURE_FULL);
    cycle->record.promoted_bytes += kept.tenured_bytes;
    cycle->kept_bytes = kept.young_bytes;
    if (regions.condemned)
        cycle->record.old_regions = regions_reclaim(cycle->record.compacted_bytes);
}

void local_step_renew(struct cycle *cycle)
{
    young_adapt_to_scavenge(cycle);
    step_reopen(cycle);
}

void local_collect(struct cycle *cycle, void (*steps)(struct cycle *cycle))
{
    cycle->parallel = team_gather(young_expected_work_bytes());
    cycle_pause(cycle, steps);
    precise_step_reclaim(cycle);
}
