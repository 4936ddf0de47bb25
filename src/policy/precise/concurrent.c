#include "policy/precise/concurrent.h"

#include "heap/precise/cards.h"
#include "heap/precise/lazy_sweep.h"
#include "heap/precise/nursery.h"
#include "policy/kickoff.h"
#include "policy/precise/compaction.h"
#include "policy/precise/excessive.h"
#include "policy/precise/steps.h"
#include "policy/precise/young.h"
#include "policy/steps.h"
#include "policy/team.h"
#include "trace/precise/remark.h"
#include "trace/precise/remembered.h"
#include "trace/precise/shade.h"
#include "trace/precise/thread.h"

/* How long a pause marks before it leaves the rest to the background, and a thread pays at a time. */
#define SLICE_NS (500 * NS_PER_US)
/* Marking less than this in one pause takes no longer than many a scavenge. */
#define LEAST_GENERATIONAL_WORK_BYTES (4 * MIB)
/* A smaller debt is not worth the lock, and a smaller increment not worth a pause. */
#define LEAST_DEBT_BYTES (64 * KIB)
#define LEAST_INCREMENT_BYTES (2 * MIB)

enum {
    /* Of reading roots and cards. If they keep showing much that is new, the last trace must deal with it. */
    MOST_ROUNDS = 8,
    /* Taking so many cards is a fraction of a slice. */
    MOST_DIRTIED_CARDS = 8192,
    /* A marker that is behind by so many times all the cards of the heap will not catch up. */
    BACKLOG_FACTOR = 2,
    /* Between two pauses the program gets so many times the length of the first, unless marking is late. */
    REST_FACTOR = 2,
    STRESS_ENTRIES = 256,
};

struct concurrent_rules concurrent_rules;

static struct {
    unsigned rounds;
    bool has_scavenged; /* since the last round */
    bool is_stress;
    uint64_t rest_until_ns;
    atomic_size_t background_bytes;
} concurrent;

void concurrent_note_whole_cycle(void)
{
    kickoff_rules.least_work_bytes = concurrent_rules.least_work_bytes;
}

void concurrent_init(void)
{
    bool is_off = precise_options.compact == COMPACT_ALWAYS ||
                  (collector.policy == &gencon_policy && precise_options.concurrent_mark == SWITCH_OFF);
    concurrent_rules.least_work_bytes = is_off              ? SIZE_MAX
                                        : mixed.has_nursery ? LEAST_GENERATIONAL_WORK_BYTES
                                                            : 0;
    concurrent_rules.compacts = true;
    if (mixed.has_nursery) {
        kickoff_rules.spent_bytes = young_spent_bytes;
        kickoff_rules.reserve_bytes = young_reserve_bytes;
    }
    concurrent_note_whole_cycle();
    kickoff_plan();
}

bool concurrent_is_allowed(void)
{
    return collector.policy->overlap && kickoff_rules.least_work_bytes != SIZE_MAX;
}

static size_t mark(struct marker *marker, size_t entries, bool is_stopped)
{
    uint64_t start_ns = os_now_ns();
    size_t bytes = shade_step(marker, entries, is_stopped);
    if (bytes)
        kickoff_note_work(bytes, os_now_ns() - start_ns);
    return bytes;
}

static bool mark_in_background(struct marker *marker)
{
    size_t bytes = mark(marker, SHADE_STEP_ENTRIES, false);
    atomic_fetch_add_explicit(&concurrent.background_bytes, bytes, memory_order_relaxed);
    /* Another thread's step may have held all the work. */
    if (bytes && background_alive() > 1)
        background_wake();
    return bytes != 0;
}

static bool sweep(struct marker *unused)
{
    (void)unused;
    size_t bytes = lazy_sweep_step();
    kickoff_note_work(bytes, 0);
    return bytes != 0;
}

/* False if it has run out of work. */
static bool mark_until(struct cycle *cycle, uint64_t end_ns, bool only_debt, bool is_stopped)
{
    do {
        size_t bytes =
            mark(cycle->marker, concurrent.is_stress ? STRESS_ENTRIES : SHADE_STEP_ENTRIES, is_stopped);
        cycle->record.concurrent.traced_by_program_bytes += bytes;
        if (!bytes)
            return false;
    } while (!concurrent.is_stress && os_now_ns() < end_ns && (!only_debt || kickoff_debt_bytes()));
    return true;
}

static void take_roots(struct cycle *cycle)
{
    cycle_begin_phase(cycle, PHASE_ROOTS);
    /* A census begins with that phase. */
    if (!marking.is_on)
        marking_begin(precise_cycle_clears_soft(cycle));
    shade_roots(cycle->marker);
    marking.has_unread_references = marking.references.count != 0;
    cycle_end_phase(cycle, PHASE_ROOTS);
}

/* Under a nursery they are the scavenges', which pass them on. */
static void take_cards(struct cycle *cycle)
{
    if (mixed.has_nursery)
        return;
    cycle_begin_phase(cycle, PHASE_CARDS);
    remembered_pass_cards_to_marker();
    cycle_end_phase(cycle, PHASE_CARDS);
}

static void start_stopped(struct cycle *cycle)
{
    precise_step_retire_buffers();
    if (concurrent_rules.before_marking)
        concurrent_rules.before_marking();
    marking_enter_pause();
    take_roots(cycle);
}

static void start(struct cycle_order order)
{
    struct cycle *cycle = overlap_begin(order);
    concurrent.rounds = 0;
    concurrent.has_scavenged = false;
    cycle_pause_as(cycle, PAUSE_INITIAL, start_stopped);
    cycle_begin_phase(cycle, PHASE_CONCURRENT_MARK);
    overlap_run_in_background(mark_in_background);
}

static void trace_last(struct cycle *cycle, size_t expected_work_bytes)
{
    background_stop();
    cycle->record.pause_kind = PAUSE_FINAL;
    cycle->record.concurrent.traced_in_background_bytes = atomic_exchange(&concurrent.background_bytes, 0);
    cycle_end_phase(cycle, PHASE_CONCURRENT_MARK);
    cycle_begin_phase(cycle, PHASE_CARDS);
    marking_end();
    cycle_end_phase(cycle, PHASE_CARDS);
    cycle->parallel = team_gather(expected_work_bytes);
    precise_step_trace(cycle);
    cycle->record.concurrent.cleaned_cards = marking.cleaned_cards;
}

void concurrent_begin_sweep(struct cycle *cycle)
{
    lazy_sweep_begin(compaction_wants_every_gap());
    if (mixed.has_nursery) {
        cycle->record.promoted_bytes += nursery_reclaim(TENURE_ALL).tenured_bytes;
        young_adapt_to_global(cycle);
    }
    if (cycle->parallel)
        team_review(cycle);
    cycle->parallel = false;
    kickoff_begin_sweep(heap_tenured_bytes());
}

static bool has_many_cards(void)
{
    return !mixed.has_nursery && precise_self()->dirtied_cards >= MOST_DIRTIED_CARDS;
}

static void increment_stopped(struct cycle *cycle)
{
    bool is_round = !marking.ready.count && (!mixed.has_nursery || concurrent.has_scavenged);
    bool pays = concurrent_rules.increment_ns && marking.ready.count;
    bool cleans = has_many_cards();
    threads_retire_buffers();
    marking_enter_pause();
    if (cleans && !is_round) {
        take_cards(cycle);
        return;
    }
    cycle_begin_phase(cycle, PHASE_MARK);
    bool has_more =
        mark_until(cycle, os_now_ns() + (pays ? concurrent_rules.increment_ns : SLICE_NS), pays, true);
    cycle_end_phase(cycle, PHASE_MARK);
    if (has_more || !is_round) {
        take_cards(cycle);
        return;
    }
    concurrent.has_scavenged = false;
    take_cards(cycle);
    take_roots(cycle);
    if (++concurrent.rounds < MOST_ROUNDS && mark_until(cycle, os_now_ns() + SLICE_NS, false, true))
        return;
    precise_step_retire_buffers();
    trace_last(cycle, mixed.has_nursery ? young_expected_work_bytes() : 0);
    concurrent_begin_sweep(cycle);
}

static void run_increment(struct cycle *cycle)
{
    uint64_t start_ns = os_now_ns();
    cycle_pause_as(cycle, PAUSE_INCREMENT, increment_stopped);
    concurrent.rest_until_ns = os_now_ns() + (os_now_ns() - start_ns) * REST_FACTOR;
    if (lazy_sweep_is_open)
        cycle_begin_phase(cycle, PHASE_CONCURRENT_SWEEP);
    overlap_run_in_background(lazy_sweep_is_open ? sweep : mark_in_background);
}

void concurrent_end_sweep(struct cycle *cycle)
{
    background_stop();
    cycle->record.pause_kind = PAUSE_CLOSING;
    threads_retire_buffers();
    cycle->survivors = lazy_sweep_end();
    cycle_end_phase(cycle, PHASE_CONCURRENT_SWEEP);
    /* The last trace has had to fit it in beside all that was not yet swept. */
    if (mixed.has_nursery && !heap.eden.total_bytes)
        young_adapt_to_global(cycle);
    if (concurrent_rules.after_sweeping)
        concurrent_rules.after_sweeping(cycle);
    if (concurrent_rules.compacts &&
        compaction_choose(cycle) >= (mixed.has_nursery ? COMPACT_SPARSE : COMPACT_FULLY))
        kickoff_rules.least_work_bytes = SIZE_MAX;
    step_resize(cycle);
    step_reopen(cycle);
}

void concurrent_close(struct cycle *cycle)
{
    precise_step_reclaim(cycle);
    overlap_end(cycle);
    if (excessive_is_suspected())
        kickoff_rules.least_work_bytes = SIZE_MAX;
}

static void close_in_pause(struct cycle *cycle)
{
    cycle_pause_as(cycle, PAUSE_CLOSING, concurrent_end_sweep);
    concurrent_close(cycle);
}

bool concurrent_make_room(struct cycle *cycle)
{
    if (!lazy_sweep_is_open)
        return false;
    if (!sweep(NULL))
        close_in_pause(cycle);
    return true;
}

void concurrent_halt_sweep(struct cycle *cycle, const char *reason)
{
    if (!lazy_sweep_is_done())
        overlap_note_halt(cycle, (struct halt_record){reason, PHASE_CONCURRENT_SWEEP, UNFINISHED_SWEEPING});
    close_in_pause(cycle);
}

static void finish_stopped(struct cycle *cycle)
{
    precise_step_retire_buffers();
    trace_last(cycle, team_global_work_bytes());
    precise_step_end_global(cycle);
    if (concurrent_rules.after_sweeping)
        concurrent_rules.after_sweeping(cycle);
}

/* What it would keep for having marked it early could keep other objects through the cycle that follows. */
static void abandon_stopped(struct cycle *cycle)
{
    background_stop();
    cycle->record.concurrent.traced_in_background_bytes = atomic_exchange(&concurrent.background_bytes, 0);
    cycle_end_phase(cycle, PHASE_CONCURRENT_MARK);
    marking_abandon();
}

static void finish(struct cycle *cycle, const char *reason)
{
    if (lazy_sweep_is_open) {
        concurrent_halt_sweep(cycle, reason);
        return;
    }
    unsigned unfinished = UNFINISHED_CARD_CLEANING | (marking_is_idle() ? 0 : UNFINISHED_TRACING) |
                          (marking.waiting.count ? UNFINISHED_TYPE_SCANNING : 0);
    cycle->record.abandoned = cycle->is_superseded;
    overlap_note_halt(cycle, (struct halt_record){reason, PHASE_CONCURRENT_MARK, unfinished});
    cycle_pause_as(cycle, PAUSE_FINAL, cycle->is_superseded ? abandon_stopped : finish_stopped);
    cycle->is_superseded ? overlap_end(cycle) : concurrent_close(cycle);
}

static bool wants_pause(void)
{
    /* Cleaning only adds to the work, so a thread that is in debt marks instead. */
    bool cleans = has_many_cards() && kickoff_debt_bytes() < LEAST_DEBT_BYTES;
    return (cleans || marking_is_idle()) && (os_now_ns() >= concurrent.rest_until_ns || kickoff_is_overdue());
}

/* Scavenges give it cards whether or not it has dealt with the last. */
static bool is_swamped(void)
{
    return excess(marking.given_cards, __atomic_load_n(&marking.cleaned_cards, __ATOMIC_RELAXED)) >
           BACKLOG_FACTOR * (heap_tenured_bytes() / CARD_BYTES);
}

static bool is_due(void)
{
    if (lazy_sweep_is_open)
        return lazy_sweep_is_done() || kickoff_debt_bytes() >= LEAST_DEBT_BYTES;
    return wants_pause() || marking.has_overflowed ||
           (!marking_is_idle() &&
            kickoff_debt_bytes() >=
                (concurrent_rules.increment_ns ? LEAST_INCREMENT_BYTES : LEAST_DEBT_BYTES));
}

/* The background may hold all the work, as in a chain, and have no processor. */
static void pay(struct cycle *cycle)
{
    uint64_t end_ns = os_now_ns() + SLICE_NS;
    if (!mark_until(cycle, end_ns, true, false) && kickoff_is_overdue()) {
        background_hold();
        background_await_hold();
        mark_until(cycle, end_ns, true, false);
        background_release();
    }
    background_wake();
}

/* The marker does not see into eden, so a round follows a scavenge. */
static void scavenge(struct cycle *cycle)
{
    concurrent.has_scavenged = true;
    cycle_leave(cycle);
    collector_run_cycle((struct cycle_order){
        .cause = cycle->order.cause, .reason = "concurrent marking", .type = CYCLE_SCAVENGE});
    if (overlap.cycle)
        cycle_take_up(cycle);
}

static void advance_sweep(struct cycle *cycle)
{
    uint64_t end_ns = os_now_ns() + SLICE_NS;
    if (lazy_sweep_is_done())
        close_in_pause(cycle);
    else
        while (sweep(NULL) && kickoff_debt_bytes() && os_now_ns() < end_ns)
            continue;
}

static void advance(struct cycle *cycle, bool is_stress)
{
    concurrent.is_stress = is_stress;
    /* Such a turn follows a scavenge, whose cards would otherwise put off every pause. */
    if (is_stress && mixed.has_nursery && !lazy_sweep_is_open && !concurrent_rules.increment_ns)
        mark_until(cycle, 0, false, false);
    bool needs_pause = is_stress ? marking_is_idle() : wants_pause();
    if (lazy_sweep_is_open)
        advance_sweep(cycle);
    else if (marking.has_overflowed)
        finish(cycle, "no memory for marking");
    else if (is_swamped())
        finish(cycle, "cards dirtied too fast");
    else if (needs_pause && mixed.has_nursery && !concurrent.has_scavenged && !marking.waiting.count)
        scavenge(cycle);
    else if (needs_pause || (concurrent_rules.increment_ns && marking.ready.count))
        run_increment(cycle);
    else
        pay(cycle);
}

const struct overlap_steps concurrent_steps = {is_due, start, advance, concurrent_make_room, finish};
