/* When a concurrent cycle of Boehm's objects pauses, and who does its marking. */
#include "policy/optavgpause.h"

#include "policy/fallback.h"
#include "policy/kickoff.h"
#include "policy/overlap.h"
#include "policy/remark.h"
#include "policy/sizing.h"
#include "policy/steps.h"
#include "trace/rescan.h"
#include "trace/slices.h"
#include "trace/worklist.h"
#include "trace/world.h"

/* A pause, and the freeing of a large object, wait for the end of a slice. */
#define SLICE_NS (50 * NS_PER_MS / 1000)
/* The longest that a thread works for each ATTENTION_STEP_BYTES that have been allocated. */
#define PAYMENT_NS (NS_PER_MS / 2)
#define HASTENING_NS NS_PER_MS
/* A pause that has marked for so long without coming to an end leaves the rest to another round. */
#define PAUSE_MARKING_NS (2 * NS_PER_MS)

enum {
    /* Less is not worth taking the collector lock for. */
    LEAST_PAYMENT_BYTES = 32 * KIB,
    /* A round of cleaning finds up to twice what was allocated in the last, so this halves each. */
    CLEANING_BYTES_PER_BYTE = 4,
    CLEANING_GRACE_BYTES = 256 * KIB,
    /* Each round makes the program fault on its pages again, so it must shrink to this share of the last. */
    SHRINKING_PERCENT = 75,
    MOST_ROUNDS = 10,
};

/* Guarded by the collector lock. What is_due reads without it only decides whether to take it. */
static struct {
    unsigned rounds;
    size_t last_pages;
    bool has_stalled;
    size_t taken_at_pause_bytes;
    size_t taken_at_payment_bytes;
    atomic_size_t traced_since_pause_bytes;
    atomic_size_t traced_in_background_bytes;
} marking;

static size_t taken_bytes(void)
{
    return __atomic_load_n(&heap.taken_bytes, __ATOMIC_RELAXED);
}

static size_t debt_bytes(void)
{
    size_t cleaning_bytes =
        marking.rounds ? excess(taken_bytes(), marking.taken_at_pause_bytes + CLEANING_GRACE_BYTES) : 0;
    return max_size(kickoff_debt_bytes(),
                    excess(cleaning_bytes * CLEANING_BYTES_PER_BYTE, marking.traced_since_pause_bytes));
}

static void attend_later(void)
{
    __atomic_store_n(&overlap.attention_bytes, taken_bytes() + ATTENTION_STEP_BYTES, __ATOMIC_RELAXED);
}

static bool is_due(void)
{
    if (!overlap_wants_attention())
        return false;
    if (slices_are_done() || debt_bytes() >= LEAST_PAYMENT_BYTES)
        return true;
    attend_later();
    return false;
}

static bool mark_slice(struct marker *marker, uint64_t duration_ns)
{
    uint64_t start_ns = os_now_ns();
    marker->top = marker->stack;
    marker->scanned_bytes = 0;
    if (!slices_mark(marker, start_ns + duration_ns))
        return false;
    kickoff_note_work(marker->scanned_bytes, os_now_ns() - start_ns);
    marking.traced_since_pause_bytes += marker->scanned_bytes;
    return true;
}

static bool mark_in_background(struct marker *marker)
{
    bool has_worked = mark_slice(marker, SLICE_NS);
    marking.traced_in_background_bytes += marker->scanned_bytes;
    if (has_worked && background_alive() > 1 && !worklist_is_empty())
        background_wake();
    return has_worked;
}

static bool mark_for_program(struct cycle *cycle, uint64_t duration_ns)
{
    bool has_worked = mark_slice(cycle->marker, duration_ns);
    cycle->record.concurrent.traced_by_program_bytes += cycle->marker->scanned_bytes;
    if (has_worked)
        background_wake();
    return has_worked;
}

static void resume_marking(void)
{
    marking.taken_at_pause_bytes = marking.taken_at_payment_bytes = taken_bytes();
    marking.traced_since_pause_bytes = 0;
    overlap_run_in_background(mark_in_background);
    attend_later();
}

static void try_to_end(struct cycle *cycle, enum pause_kind kind, uint64_t marking_ns)
{
    size_t pages_before = cycle->record.concurrent.cleaned_cards;
    background_stop();
    cycle->record.concurrent.traced_in_background_bytes = marking.traced_in_background_bytes;
    if (remark_try(cycle, kind, marking_ns)) {
        kickoff_begin_sweep(0);
        step_reclaim(cycle);
        overlap_end(cycle);
        return;
    }
    size_t pages = cycle->record.concurrent.cleaned_cards - pages_before;
    marking.has_stalled = marking.rounds && pages * 100 > marking.last_pages * SHRINKING_PERCENT;
    marking.last_pages = pages;
    marking.rounds++;
    resume_marking();
}

static void finish(struct cycle *cycle, const char *reason)
{
    unsigned unfinished = UNFINISHED_CARD_CLEANING | (slices_are_done() ? 0 : UNFINISHED_TRACING) |
                          (rescan_may_need_procedures() ? UNFINISHED_TYPE_SCANNING : 0);
    overlap_note_halt(cycle, (struct halt_record){reason, PHASE_CONCURRENT_MARK, unfinished});
    try_to_end(cycle, PAUSE_FINAL, 0);
}

static void end_round(struct cycle *cycle, uint64_t marking_ns)
{
    if (!fallback_is_needless())
        finish(cycle, "written pages unknown");
    else if (marking.has_stalled || marking.rounds == MOST_ROUNDS)
        try_to_end(cycle, PAUSE_FINAL, 0);
    else
        try_to_end(cycle, PAUSE_INCREMENT, marking_ns);
}

/* One slice or one pause. False if the background has all the work, unless `insists`: that waits for it,
 * which is long if it has lost its processor. */
static bool take_turn(struct cycle *cycle, bool insists, uint64_t slice_ns, uint64_t pause_marking_ns)
{
    if (mark_for_program(cycle, slice_ns))
        return true;
    if (!slices_are_done() && !insists)
        return false;
    slices_exclude();
    bool has_worked = mark_for_program(cycle, slice_ns);
    slices_admit();
    if (!has_worked)
        end_round(cycle, pause_marking_ns);
    return true;
}

static void pay(struct cycle *cycle)
{
    size_t steps = excess(taken_bytes(), marking.taken_at_payment_bytes) / ATTENTION_STEP_BYTES;
    uint64_t end_ns = os_now_ns() + max_size(steps, 1) * PAYMENT_NS;
    marking.taken_at_payment_bytes = taken_bytes();
    attend_later();
    while (take_turn(cycle, kickoff_is_overdue(), SLICE_NS, PAUSE_MARKING_NS) && overlap.cycle &&
           debt_bytes() && os_now_ns() < end_ns)
        continue;
}

static void advance(struct cycle *cycle, bool is_stress)
{
    if (is_stress)
        take_turn(cycle, true, 0, 0);
    else
        pay(cycle);
}

static void start(struct cycle_order order)
{
    if (!fallback_is_needless()) {
        collector_run_cycle(order);
        atomic_store(&collector.owes_finalizers, true);
        return;
    }
    marking.rounds = 0;
    marking.has_stalled = false;
    marking.traced_in_background_bytes = 0;
    remark_begin(overlap_begin(order));
    resume_marking();
}

static void collect_in_one_pause(struct cycle *cycle)
{
    optthruput_policy.collect(cycle);
}

const struct overlap_steps optavgpause_steps = {
    .is_due = is_due, .start = start, .advance = advance, .finish = finish};

const struct policy optavgpause_policy = {
    .name = "optavgpause", .collect = collect_in_one_pause, .overlap = &optavgpause_steps};

void optavgpause_start(void)
{
    if (!fallback_is_needless())
        return;
    kickoff_plan();
    __atomic_store_n(&collector.paces_cycles, true, __ATOMIC_RELEASE);
}

static void *begin(void *order)
{
    start(*(const struct cycle_order *)order);
    if (overlap.cycle)
        cycle_leave(overlap.cycle);
    return NULL;
}

void optavgpause_begin(struct cycle_order order)
{
    collector_enter(begin, &order);
}

static void *hasten(void *context)
{
    enum cycle_urge urge = *(const enum cycle_urge *)context;
    uint64_t end_ns = os_now_ns() + HASTENING_NS;
    if (overlap.cycle)
        cycle_take_up(overlap.cycle);
    else if (urge == URGE_ALWAYS)
        start((struct cycle_order){.cause = CAUSE_ALLOCATION, .reason = "requested"});
    else if (!collector.only_when_forced && (sizing_budget_is_spent() || kickoff_is_due(0)))
        start((struct cycle_order){.cause = CAUSE_ALLOCATION, .reason = "budget spent"});
    if (urge == URGE_IF_DUE)
        while (overlap.cycle && take_turn(overlap.cycle, true, SLICE_NS, PAUSE_MARKING_NS) &&
               os_now_ns() < end_ns)
            continue;
    if (overlap.cycle)
        cycle_leave(overlap.cycle);
    return overlap.cycle;
}

static void *hasten_running(void *urge)
{
    collector_lock();
    collector_refresh();
    void *open_cycle = collector_can_collect() ? collector_enter(hasten, urge) : NULL;
    collector_unlock();
    return open_cycle;
}

bool optavgpause_hasten(enum cycle_urge urge)
{
    return mutator_run_unblocked(current_mutator, hasten_running, &urge) != NULL;
}
