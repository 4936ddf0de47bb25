#include "policy/remark.h"

#include "policy/ledger.h"
#include "policy/steps.h"
#include "policy/team.h"
#include "trace/closure.h"
#include "trace/finalizers.h"
#include "trace/mark_stack.h"
#include "trace/rescan.h"
#include "trace/roots.h"
#include "trace/slices.h"
#include "trace/stacks.h"
#include "trace/verify.h"
#include "trace/worklist.h"

enum {
    /* Enough to be worth calling the helpers for, and few enough to keep the worklist small. */
    PUSHES_BETWEEN_DRAINS = 128
};

/* Of the pause under way. */
static uint64_t allowed_marking_ns;

static bool must_finish(const struct cycle *cycle)
{
    return cycle->record.pause_kind == PAUSE_FINAL;
}

static void enter_pause(struct cycle *cycle)
{
    struct marker *marker = current_marker = cycle->marker;
    marker->top = marker->stack;
    marker->candidate_count = marker->root_bytes = marker->steps = 0;
    /* A range of roots may be gone by the time that a slice would read it. */
    mark_rules.reads_ranges_at_once = !must_finish(cycle);
}

static void leave_to_slices(struct cycle *cycle)
{
    marker_settle(cycle->marker);
    mark_stack_give_all(cycle->marker);
    mark_rules.reads_ranges_at_once = false;
    mark_rules.is_concurrent = true;
    current_marker = NULL;
}

static void mark_roots(struct cycle *cycle)
{
    cycle_begin_phase(cycle, PHASE_ROOTS);
    if (!mark_rules.is_concurrent)
        rescan_procedures(cycle->marker);
    roots_push(cycle->marker);
    finalizers_push_held(cycle->marker);
    toggles_push_roots(cycle->marker);
    stacks_scan(cycle->marker);
    cycle_end_phase(cycle, PHASE_ROOTS);
}

static void begin_stopped(struct cycle *cycle)
{
    if (collector.verify)
        verify_before_marking();
    step_forget_ages();
    slices_open();
    cycle_begin_phase(cycle, PHASE_CARDS);
    rescan_begin();
    cycle_end_phase(cycle, PHASE_CARDS);
    enter_pause(cycle);
    mark_roots(cycle);
    leave_to_slices(cycle);
}

static void update_toggles(void)
{
    if (collector.decide_toggle)
        toggles_update(collector.decide_toggle);
}

void remark_begin(struct cycle *cycle)
{
    update_toggles();
    cycle_pause_as(cycle, PAUSE_INITIAL, begin_stopped);
    cycle_begin_phase(cycle, PHASE_CONCURRENT_MARK);
}

static void drain_all(struct cycle *cycle)
{
    do {
        for (int i = 0; i < PUSHES_BETWEEN_DRAINS && rescan_push_some(cycle->marker); i++)
            continue;
        if (cycle->parallel)
            worklist_drain_together(cycle->marker, marker_drain);
        else
            worklist_drain_alone(cycle->marker, marker_drain);
    } while (rescan_is_pending());
}

/* False if there is work left. Another round would repeat all that this pause has done so far, so marking
 * gets at least as long as that has taken. */
static bool drain(struct cycle *cycle)
{
    if (must_finish(cycle)) {
        drain_all(cycle);
        return true;
    }
    uint64_t spent_ns = allowed_marking_ns ? events_now_ns() - cycle->record.last_pause_start_ns : 0;
    slices_mark(cycle->marker, os_now_ns() + max_size(allowed_marking_ns, spent_ns));
    return slices_are_done();
}

/* Until now a free cell may have been marked and scanned, which does no harm without a procedure. */
static void set_aside_unused_cells(void)
{
    allocator_give_up_spilled_cells();
    FOR_EACH_MUTATOR (mutator)
        allocator_keep_cells(&mutator->allocator);
}

static bool mark_rest(struct cycle *cycle)
{
    cycle_begin_phase(cycle, PHASE_MARK);
    bool is_complete = drain(cycle) && closure_complete(cycle->marker, false);
    if (cycle->parallel)
        team_review(cycle);
    cycle_end_phase(cycle, PHASE_MARK);
    return is_complete;
}

static void end_marking(struct cycle *cycle)
{
    slices_close();
    mark_rules.reads_ranges_at_once = false;
    cycle->record.pause_kind = PAUSE_FINAL;
    ledger_note_stop(&cycle->record);
    cycle_end_phase(cycle, PHASE_CONCURRENT_MARK);
}

static void mark_afresh(struct cycle *cycle)
{
    end_marking(cycle);
    worklist_clear();
    heap_abandon_marks();
    step_mark_roots(cycle);
    step_mark_heap(cycle);
}

/* The worklist may hold objects that have since been freed, so procedures run only once it has been emptied.
 * The roots are scanned even if not, since a program's callbacks come in pairs. */
static bool mark_changes(struct cycle *cycle, bool is_clean)
{
    if (is_clean) {
        set_aside_unused_cells();
        mark_rules.is_concurrent = false;
    }
    mark_roots(cycle);
    if (!is_clean)
        return false;
    if (!mark_rest(cycle)) {
        FOR_EACH_MUTATOR (mutator)
            allocator_release_kept_cells(&mutator->allocator);
        return false;
    }
    allocator_give_up_cells(&current_mutator->allocator);
    finalizers_restart_counts();
    end_marking(cycle);
    return true;
}

static void try_stopped(struct cycle *cycle)
{
    enter_pause(cycle);
    cycle_begin_phase(cycle, PHASE_CARDS);
    bool is_known = rescan_take_written(&cycle->record.concurrent.cleaned_cards);
    bool is_clean = is_known && drain(cycle);
    cycle_end_phase(cycle, PHASE_CARDS);
    if (!is_known) {
        mark_afresh(cycle);
    } else if (!mark_changes(cycle, is_clean)) {
        leave_to_slices(cycle);
        return;
    }
    step_process_weak(cycle);
    step_begin_sweep(cycle);
}

bool remark_try(struct cycle *cycle, enum pause_kind kind, uint64_t marking_ns)
{
    if (kind == PAUSE_FINAL)
        step_prepare(cycle);
    else
        update_toggles();
    allowed_marking_ns = marking_ns;
    cycle_pause_as(cycle, kind, try_stopped);
    if (slices_are_open())
        return false;
    rescan_end();
    return true;
}
