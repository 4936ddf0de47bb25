/* Survivors keep their marks, and so are old. A scavenge marks only the others, from the roots and from the
 * old objects on written pages. A global cycle clears the marks and is then that of optavgpause, or that of
 * optthruput in a small heap. One mark cannot serve two cycles, so no scavenge runs inside a global one. */
#include "policy/sticky.h"

#include "heap/sticky.h"
#include "policy/ages.h"
#include "policy/fallback.h"
#include "policy/kickoff.h"
#include "policy/optavgpause.h"
#include "policy/sizing.h"
#include "policy/steps.h"
#include "policy/sticky_sizing.h"
#include "policy/team.h"
#include "trace/elders.h"
#include "trace/verify_pages.h"
#include "trace/world.h"

/* Less is marked in a pause that is no longer than a scavenge can be. */
#define LEAST_CONCURRENT_WORK_BYTES (16 * MIB)

enum {
    /* collect-every should try both kinds of cycle. */
    SCAVENGES_UNDER_STRESS = 7
};

static struct {
    bool marks_concurrently;
    size_t scavenge_work_bytes;
    unsigned stress_turns;
} state;

static void attend_at(size_t taken_bytes)
{
    __atomic_store_n(&overlap.attention_bytes, taken_bytes, __ATOMIC_RELAXED);
}

static void scavenge_stopped(struct cycle *cycle)
{
    sticky.is_scavenging = true;
    if (collector.verify)
        verify_pages_compare();
    step_begin_marking(cycle);
    struct sticky_count old = sticky_count_old();
    step_push_roots(cycle);
    cycle_begin_phase(cycle, PHASE_CARDS);
    elders_scan(cycle->marker);
    cycle_end_phase(cycle, PHASE_CARDS);
    step_mark_heap(cycle);
    step_process_weak(cycle);

    cycle_begin_phase(cycle, PHASE_SWEEP);
    step_close_spans(cycle);
    ages_sweep_young(cycle, old);
    sticky.is_scavenging = false;
    step_reopen(cycle);
    cycle_end_phase(cycle, PHASE_SWEEP);
    state.scavenge_work_bytes = cycle->marker->root_bytes + cycle->record.promoted_bytes;
}

static void scavenge(struct cycle *cycle)
{
    if (collector.decide_toggle)
        toggles_update(collector.decide_toggle);
    cycle->parallel = team_gather(state.scavenge_work_bytes);
    cycle_pause(cycle, scavenge_stopped);
    step_reclaim(cycle);
    attend_at(0);
}

static void plan(struct cycle_order *order)
{
    bool is_lost = !fallback_is_needless();
    const char *reason = is_lost                                   ? "written pages unknown"
                         : !sticky.has_ages || sticky.needs_global ? "ages unknown"
                                                                   : NULL;
    if (order->type != CYCLE_SCAVENGE || !reason)
        return;
    order->type = CYCLE_GLOBAL;
    order->cause = CAUSE_PERCOLATE;
    order->reason = reason;
}

static void collect_in_one_pause(struct cycle *cycle)
{
    optthruput_policy.collect(cycle);
}

static void run(enum cycle_type type, enum cycle_cause cause, const char *reason, size_t request_bytes)
{
    collector_run_cycle(
        (struct cycle_order){.type = type,
                             .cause = cause,
                             .reason = reason,
                             .request_bytes = request_bytes,
                             .should_abandon = type == CYCLE_GLOBAL ? collector.should_abandon : NULL});
    atomic_store(&collector.owes_finalizers, true);
}

static void run_global(enum cycle_cause cause, const char *reason, bool is_concurrent)
{
    if (is_concurrent)
        optavgpause_begin((struct cycle_order){.cause = cause, .reason = reason});
    else
        run(CYCLE_GLOBAL, cause, reason, 0);
}

static bool is_worth_overlapping(void)
{
    return state.marks_concurrently &&
           sizing_work_bytes() + sticky.tenured_bytes >= LEAST_CONCURRENT_WORK_BYTES;
}

static bool may_begin_cycle(void)
{
    return sticky.has_ages && sticky.is_wanted && collector_can_collect() && !collector.only_when_forced;
}

/* A concurrent cycle starts as soon as it is due, while the nursery's share of the budget is left for it. */
static void collect(bool is_full, size_t request_bytes)
{
    const char *reason = sticky_sizing_reason_for_global();
    if (reason && (is_full || is_worth_overlapping()))
        run_global(CAUSE_ALLOCATION, reason, is_worth_overlapping());
    else if (is_full)
        run(CYCLE_SCAVENGE, CAUSE_ALLOCATION, "nursery full", request_bytes);
}

static void collect_under_stress(void)
{
    if (++state.stress_turns % (SCAVENGES_UNDER_STRESS + 1))
        run(CYCLE_SCAVENGE, CAUSE_STRESS, "collect-every", 0);
    else
        run_global(CAUSE_STRESS, "collect-every", state.marks_concurrently);
}

static void attend(bool is_stress)
{
    if (!__atomic_load_n(&sticky.has_ages, __ATOMIC_RELAXED)) {
        overlap_attend(is_stress);
        return;
    }
    if (collector_lock_depth || !collector_lock_unless_stuck())
        return;
    collector_refresh();
    if (may_begin_cycle() && is_stress)
        collect_under_stress();
    else if (may_begin_cycle())
        collect(sticky_young_bytes() >= sticky.nursery_limit_bytes, 0);
    if (sticky.has_ages)
        attend_at(sticky_sizing_next_look_bytes());
    collector_unlock();
}

static void relieve(size_t room_bytes, size_t request_bytes)
{
    if (may_begin_cycle() && sticky_sizing_scavenge_could_help() &&
        (sizing_prefers_cycle(room_bytes) || !blocks_are_allowed(blocks_for(room_bytes))))
        collect(true, request_bytes);
}

static void *collect_if_due(void *unused)
{
    collector_lock();
    collector_refresh();
    if (may_begin_cycle() && sizing_budget_is_spent())
        collect(true, 0);
    collector_unlock();
    return unused;
}

void sticky_collect_if_due(void)
{
    mutator_run_unblocked(current_mutator, collect_if_due, NULL);
}

const struct policy sticky_policy = {.name = "gencon",
                                     .local_type = CYCLE_SCAVENGE,
                                     .plan = plan,
                                     .collect = collect_in_one_pause,
                                     .scavenge = scavenge,
                                     .overlap = &optavgpause_steps,
                                     .attend = attend,
                                     .relieve = relieve};

void sticky_start(struct sticky_rules rules)
{
    state.marks_concurrently = rules.marks_concurrently;
    kickoff_rules.least_work_bytes = SIZE_MAX;
    if (!fallback_is_needless())
        return;
    sticky.is_wanted = sticky.has_ages = true;
    sticky_sizing_init(rules.min_nursery_bytes, rules.max_nursery_bytes);
    kickoff_plan();
    __atomic_store_n(&collector.paces_cycles, true, __ATOMIC_RELEASE);
}
