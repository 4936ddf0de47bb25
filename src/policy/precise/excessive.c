#include "policy/precise/excessive.h"

#include "policy/ledger.h"
#include "policy/pace.h"
#include "policy/precise/steps.h"
#include "policy/sizing.h"

enum {
    /* OpenJ9's figure. */
    FUTILE_PERCENT = 3,
    /* A heap that is this full has nowhere to grow. */
    FULL_PERCENT = 85,
    /* One or two such cycles may be bad luck. */
    PATIENCE_CYCLES = 3,
};

/* Guarded by the collector lock. */
static struct {
    uint64_t judged_id;
    unsigned futile_cycles; /* in a row */
} excessive;

static bool is_forced(enum cycle_cause cause)
{
    return cause == CAUSE_ALLOCATION || cause == CAUSE_AGGRESSIVE || cause == CAUSE_EXCESSIVE ||
           cause == CAUSE_COMPLETION || cause == CAUSE_PERCOLATE || cause == CAUSE_PERCOLATE_AGGRESSIVE;
}

static void judge_last_cycle(void)
{
    const struct cycle_record *last = &ledger.global.last;
    if (last->id == excessive.judged_id)
        return;
    excessive.judged_id = last->id;
    size_t percent_bytes = sizing_max_bytes() / 100;
    bool was_futile =
        is_forced(last->cause) && last->after.used_bytes >= percent_bytes * FULL_PERCENT &&
        excess(last->before.used_bytes, last->after.used_bytes) <= percent_bytes * FUTILE_PERCENT &&
        pace.collection_percent >= precise_options.excessive_ratio && precise_options.excessive_ratio < 100;
    excessive.futile_cycles = was_futile ? excessive.futile_cycles + 1 : 0;
}

bool excessive_is_suspected(void)
{
    judge_last_cycle();
    return excessive.futile_cycles != 0;
}

void excessive_plan(struct cycle_order *order)
{
    judge_last_cycle();
    if (order->type == CYCLE_GLOBAL && is_forced(order->cause) && !order->is_requested &&
        excessive.futile_cycles >= PATIENCE_CYCLES)
        order->cause = CAUSE_EXCESSIVE;
}

bool excessive_take_verdict(void)
{
    if (LIKELY(ledger.global.last.cause != CAUSE_EXCESSIVE))
        return false;
    collector_lock();
    judge_last_cycle();
    bool fails = ledger.global.last.cause == CAUSE_EXCESSIVE && excessive.futile_cycles;
    /* The program gets the time to deal with it. */
    if (fails)
        excessive.futile_cycles = 0;
    collector_unlock();
    return fails;
}
