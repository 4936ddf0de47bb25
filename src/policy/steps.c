#include "policy/steps.h"

#include "policy/ages.h"
#include "policy/ledger.h"
#include "policy/sizing.h"
#include "policy/team.h"
#include "trace/closure.h"
#include "trace/disposal.h"
#include "trace/finalizers.h"
#include "trace/links.h"
#include "trace/roots.h"
#include "trace/stacks.h"
#include "trace/verify.h"
#include "trace/worklist.h"

/* Stopping a thread and refilling its bins afterwards take about as long as scanning this much. */
#define THREAD_WORK_BYTES (64 * KIB)
/* And so does sweeping a span's marks, however few objects it holds. */
#define SPAN_WORK_BYTES (KIB / 2)

enum {
    /* An object without pointers is marked but not read. */
    POINTER_FREE_WORK_DIVISOR = 4,
    /* In a small heap, markers fight over the same lines of marks, so helpers pay only from more work on. */
    CONTENTION_DIVISOR = 3,
};

void step_prepare(struct cycle *cycle)
{
    if (collector.decide_toggle)
        toggles_update(collector.decide_toggle);
    cycle->parallel =
        !cycle->order.should_abandon && team_gather(team_global_work_bytes() / CONTENTION_DIVISOR);
}

static void set_aside_unused_cells(void)
{
    allocator_give_up_spilled_cells();
    FOR_EACH_MUTATOR (mutator) {
        if (mutator == current_mutator)
            allocator_give_up_cells(&mutator->allocator);
        else
            allocator_keep_cells(&mutator->allocator);
    }
}

void step_forget_ages(void)
{
    if (sticky.has_ages)
        sticky_forget_ages();
}

void step_begin_marking(struct cycle *cycle)
{
    struct marker *marker = cycle->marker;
    if (collector.verify)
        verify_before_marking();
    marker->top = marker->stack;
    marker->candidate_count = marker->root_bytes = marker->steps = 0;
    current_marker = marker;
    set_aside_unused_cells();
}

void step_push_roots(struct cycle *cycle)
{
    struct marker *marker = cycle->marker;
    cycle_begin_phase(cycle, PHASE_ROOTS);
    roots_push(marker);
    finalizers_push_roots(marker);
    toggles_push_roots(marker);
    stacks_scan(marker);
    cycle_end_phase(cycle, PHASE_ROOTS);
}

void step_mark_roots(struct cycle *cycle)
{
    step_forget_ages();
    step_begin_marking(cycle);
    step_push_roots(cycle);
}

bool step_mark_heap(struct cycle *cycle)
{
    struct marker *marker = cycle->marker;
    cycle_begin_phase(cycle, PHASE_MARK);
    marker->should_abandon = cycle->order.should_abandon;
    bool complete = closure_complete(marker, cycle->parallel);
    marker->should_abandon = NULL;
    if (cycle->parallel)
        team_review(cycle);
    if (!complete) {
        worklist_clear();
        heap_abandon_marks();
        current_marker = NULL;
        cycle->record.abandoned = true;
    }
    cycle_end_phase(cycle, PHASE_MARK);
    return complete;
}

void step_process_weak(struct cycle *cycle)
{
    cycle_begin_phase(cycle, PHASE_WEAK);
    size_t *cleared = cycle->record.cleared_references;
    if (finalizers_have_dead()) {
        cleared[REFERENCE_WEAK] = links_clear_dead(&short_links, false);
        cycle->marker->scanned_bytes = 0;
        finalizers_process(cycle->marker);
        cleared[REFERENCE_FINAL] = finalizers.newly_ready;
        cycle->lingering_bytes = cycle->marker->scanned_bytes;
    }
    cleared[REFERENCE_WEAK] += links_clear_dead(&short_links, true);
    cleared[REFERENCE_PHANTOM] = links_clear_dead(&long_links, true);
    toggles_forget_dead();
    if (collector.verify)
        verify_after_marking(cycle->record.is_concurrent);
    events_emit((struct event){.type = EVENT_MARKED, .cycle = &cycle->record});
    cycle->lingering_bytes += disposal_gather();
    worklist_clear();
    cycle_end_phase(cycle, PHASE_WEAK);
}

/* What the next cycle's marking is likely to cost, as bytes to scan. */
static size_t marking_bytes(const struct cycle *cycle)
{
    size_t heap_bytes =
        cycle->survivors.scanned_bytes + cycle->survivors.pointer_free_bytes / POINTER_FREE_WORK_DIVISOR;
    return excess(heap_bytes, cycle->lingering_bytes + cycle->unjudged_bytes) + cycle->marker->root_bytes;
}

static size_t thread_work_bytes(void)
{
    size_t other_threads = 0;
    FOR_EACH_MUTATOR (mutator)
        other_threads += mutator != current_mutator;
    return other_threads * THREAD_WORK_BYTES;
}

void step_resize(struct cycle *cycle)
{
    enum cycle_cause cause = cycle->order.cause;
    team_note_global_work(marking_bytes(cycle));
    sizing_after_cycle((struct cycle_outcome){
        .work_bytes = marking_bytes(cycle) + thread_work_bytes() + cycle->survivors.spans * SPAN_WORK_BYTES,
        .unjudged_bytes = cycle->unjudged_bytes,
        .requested = cause_is_explicit(cause),
        .release = cause_releases(cause) || (cause_is_explicit(cause) && collector.explicit_cycles_release),
    });
}

void step_reopen(struct cycle *cycle)
{
    cycle->record.live_objects = cycle->survivors.objects;
    cycle->record.scanned_objects = cycle->survivors.objects - cycle->survivors.pointer_free_objects;
    cycle->record.scanned_bytes = cycle->survivors.scanned_bytes;
    ledger_note_collected(&cycle->record);
    if (cycle->order.first_claim)
        cycle->record.request_is_met = cycle->order.first_claim(cycle->order.context);
    /* With no other thread to resume, the program waits for this too, so the pause should show it. */
    if (!cycle->record.stopped_threads)
        sizing_release_surplus();
}

void step_close_spans(struct cycle *cycle)
{
    current_marker = NULL;
    heap_lock();
    FOR_EACH_MUTATOR (mutator) {
        allocator_forget_spans(&mutator->allocator);
        allocator_report(&mutator->allocator);
    }
    heap_unlock();
    ledger_note_collecting(&cycle->record);
}

void step_begin_sweep(struct cycle *cycle)
{
    cycle_begin_phase(cycle, PHASE_SWEEP);
    step_close_spans(cycle);
    bool thorough = cycle->order.cause == CAUSE_AGGRESSIVE;
    cycle->survivors = sticky.is_wanted ? ages_sweep_all(cycle, thorough) : heap_begin_sweep(thorough);
    if (collector.verify)
        verify_after_sweeping();

    step_resize(cycle);
    step_reopen(cycle);
    cycle_end_phase(cycle, PHASE_SWEEP);
}

void step_reclaim(struct cycle *cycle)
{
    cycle_begin_phase(cycle, PHASE_RECLAIM);
    disposal_run(&current_mutator->allocator);
    sizing_release_surplus();
    cycle_end_phase(cycle, PHASE_RECLAIM);
}
