/* Objects are born in a nursery. A scavenge copies the few that survive, and promotes those that keep
 * surviving. When promotion fills the tenured space, that is collected as under optavgpause, while scavenges
 * go on; or in one pause, if it is small. */
#include "heap/precise/nursery.h"
#include "policy/kickoff.h"
#include "policy/ledger.h"
#include "policy/precise/concurrent.h"
#include "policy/precise/excessive.h"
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

static void plan(struct cycle_order *order)
{
    if (order->type == CYCLE_SCAVENGE)
        plan_scavenge(order);
    excessive_plan(order);
}

static void scavenge_stopped(struct cycle *cycle)
{
    precise_step_retire_buffers();
    young_note_allocation();
    precise_step_trace(cycle);
    struct kept_objects kept = nursery_reclaim(trace.ran_out_of_room ? TENURE_ALL
                                               : trace.moves         ? TENURE_FULL_OR_OLD
                                                                     : TENURE_FULL);
    cycle->record.promoted_bytes += kept.tenured_bytes;
    cycle->kept_bytes = kept.young_bytes;
    young_adapt_to_scavenge(cycle);
    step_reopen(cycle);
}

static void scavenge(struct cycle *cycle)
{
    cycle->parallel = team_gather(young_expected_work_bytes());
    cycle_pause(cycle, scavenge_stopped);
    precise_step_reclaim(cycle);
}

const struct policy gencon_policy = {.name = "gencon",
                                     .local_type = CYCLE_SCAVENGE,
                                     .plan = plan,
                                     .collect = precise_collect_globally,
                                     .scavenge = scavenge,
                                     .overlap = &concurrent_steps};
