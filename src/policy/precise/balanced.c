/* A partial collection empties eden, the survivor regions, and as many old ones as the pause target allows.
 * A global mark phase, which runs between and around partial collections, shows which of those pay best. */
#include "policy/precise/balanced.h"

#include "policy/kickoff.h"
#include "policy/precise/collection_set.h"
#include "policy/precise/concurrent.h"
#include "policy/precise/local.h"
#include "policy/precise/steps.h"
#include "policy/precise/young.h"
#include "policy/sizing.h"

/* OpenJ9's figure. */
#define DEFAULT_PAUSE_TARGET_NS (200 * NS_PER_MS)
/* A heap with less to mark saves too little to be worth as many more cycles. */
#define LARGE_WORK_BYTES (64 * MIB)

enum {
    /* Of the pause target, for the program's share of marking. A partial collection may follow at once. */
    INCREMENT_DIVISOR = 4,
    /* Regions are emptied to keep the heap small, so a large one has this share of the usual budget. */
    BUDGET_DIVISOR = 5,
    /* This share of the old regions is thought to be gaps that wait for evacuation, or room for it. */
    RESERVE_DIVISOR = 12,
};

static void plan(struct cycle_order *order)
{
    collection_set_leave_room();
    local_plan(order);
}

static void collect_partially_stopped(struct cycle *cycle)
{
    precise_step_retire_buffers();
    cycle->record.eden_regions = collection_set_eden_regions();
    local_step_evacuate(cycle, collection_set_condemn_old(cycle));
    collection_set_share_pause();
    local_step_renew(cycle);
}

static void collect_partially(struct cycle *cycle)
{
    local_collect(cycle, collect_partially_stopped);
}

static void after_sweeping(struct cycle *cycle)
{
    size_t work_bytes = min_size(cycle->survivors.scanned_bytes, LARGE_WORK_BYTES);
    sizing_rules.space_divisor =
        NEUTRAL_SPACE_DIVISOR * (LARGE_WORK_BYTES + (BUDGET_DIVISOR - 1) * work_bytes) / LARGE_WORK_BYTES;
    collection_set_note_sweep(cycle);
}

static void collect_globally(struct cycle *cycle)
{
    collection_set_drop_candidates();
    precise_collect_globally(cycle);
    after_sweeping(cycle);
}

const struct policy balanced_policy = {.name = "balanced",
                                       .local_type = CYCLE_PARTIAL,
                                       .global_type = CYCLE_BALANCED_GLOBAL,
                                       .concurrent_type = CYCLE_GLOBAL_MARK,
                                       .plan = plan,
                                       .collect = collect_globally,
                                       .scavenge = collect_partially,
                                       .overlap = &concurrent_steps};

static size_t reserve_bytes(void)
{
    return young_reserve_bytes() + heap_tenured_bytes() / RESERVE_DIVISOR;
}

void balanced_init(void)
{
    precise_options.pause_target_ns = precise_options.pause_target_ns ?: DEFAULT_PAUSE_TARGET_NS;
    young_rules.is_frugal = true;
    kickoff_rules.reserve_bytes = reserve_bytes;
    concurrent_rules.compacts = false;
    concurrent_rules.increment_ns = precise_options.pause_target_ns / INCREMENT_DIVISOR;
    concurrent_rules.before_marking = collection_set_drop_candidates;
    concurrent_rules.after_sweeping = after_sweeping;
}
