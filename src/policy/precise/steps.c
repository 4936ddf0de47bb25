#include "policy/precise/steps.h"

#include "heap/precise/nursery.h"
#include "heap/precise/regions.h"
#include "heap/precise/sweep.h"
#include "policy/ledger.h"
#include "policy/precise/compaction.h"
#include "policy/precise/concurrent.h"
#include "policy/precise/young.h"
#include "policy/sizing.h"
#include "policy/team.h"
#include "trace/precise/continuations.h"
#include "trace/precise/loaders.h"
#include "trace/precise/trace.h"
#include "trace/precise/verify.h"

/* Each round frees about twice what the one before did. */
enum {
    MOST_COMPACTION_ROUNDS = 16
};

struct options precise_options;

void precise_step_retire_buffers(void)
{
    threads_retire_buffers();
    if (collector.verify)
        verify_precise_heap();
}

static void let_collector_take(bool may_grow, bool may_use_all)
{
    heap_lock();
    mixed.may_grow = may_grow;
    mixed.may_use_all = may_use_all;
    mixed_hold_back_room();
    heap_unlock();
}

bool precise_cycle_clears_soft(const struct cycle *cycle)
{
    return cause_is_aggressive(cycle->order.cause) ||
           (cycle->order.type == CYCLE_GLOBAL &&
            ledger.global.last.after.used_bytes > sizing_soft_max_bytes());
}

static void set_up_trace(struct cycle *cycle)
{
    trace.cleared_references = cycle->record.cleared_references;
    trace.is_global = cycle->order.type == CYCLE_GLOBAL;
    trace.empties_tenured = regions.condemned != 0;
    trace.moves = !threads_forbid_moving();
    trace.tenure_age = trace.is_global ? 0 : collector.tenure_threshold;
    trace.global_cycles += trace.is_global;
    trace.clears_soft = precise_cycle_clears_soft(cycle);
}

static void record_moves(struct cycle_record *record, struct trace_totals totals)
{
    for (size_t age = 1; age < AGE_COUNT; age++) {
        record->bytes_by_age[age] = totals.copied_bytes[age - 1];
        record->copied_bytes += totals.copied_bytes[age - 1];
    }
    record->copied_objects = totals.copied_objects;
    record->promoted_bytes = totals.tenured_bytes - totals.old_bytes;
    record->promoted_objects = totals.tenured_objects - totals.old_objects;
    record->compacted_bytes = totals.old_bytes;
    record->ran_out_of_room = trace.ran_out_of_room;
}

void precise_step_trace(struct cycle *cycle)
{
    set_up_trace(cycle);
    enum phase phase = trace.is_global ? PHASE_MARK : PHASE_COPY;
    cycle->marker->steps = 0;
    ledger_note_collecting(&cycle->record);
    if (trace.is_global)
        compaction_review_gaps(cycle);
    let_collector_take(true, trace_concerns_tenured());
    nursery_condemn();

    cycle_begin_phase(cycle, PHASE_ROOTS);
    trace_roots(cycle->marker);
    cycle_end_phase(cycle, PHASE_ROOTS);
    cycle_begin_phase(cycle, phase);
    trace_closure(cycle->parallel);
    cycle_end_phase(cycle, phase);
    cycle_begin_phase(cycle, PHASE_WEAK);
    trace_weak();
    record_moves(&cycle->record, trace_finish());
    if (collector.verify && cycle->record.is_concurrent)
        verify_precise_marks();
    events_emit((struct event){.type = EVENT_MARKED, .cycle = &cycle->record});
    let_collector_take(false, false);
    cycle_end_phase(cycle, PHASE_WEAK);
}

static void sweep(struct cycle *cycle)
{
    cycle->survivors = precise_sweep(cause_is_aggressive(cycle->order.cause) || compaction_wants_every_gap());
    let_collector_take(false, false);
}

static void sweep_all(struct cycle *cycle)
{
    cycle_begin_phase(cycle, PHASE_SWEEP);
    nursery_dissolve();
    sweep(cycle);
    cycle->record.promoted_bytes += cycle->survivors.promoted_bytes;
    cycle_end_phase(cycle, PHASE_SWEEP);
}

/* Traces again, now that it is known which spans are sparse. False if that freed none. */
static bool evacuate(struct cycle *cycle, struct sparse_spans sparse)
{
    size_t spans_before = mixed.spans;
    let_collector_take(true, true);
    sparse_spans_condemn(sparse);
    trace_roots(cycle->marker);
    trace_closure(cycle->parallel);
    trace_weak();
    cycle->record.compacted_bytes += trace_finish().tenured_bytes;
    events_emit((struct event){.type = EVENT_MARKED, .cycle = &cycle->record});
    sweep(cycle);
    return mixed.spans < spans_before;
}

static void compact(struct cycle *cycle)
{
    enum compaction compaction = trace.moves ? compaction_choose(cycle) : COMPACT_NOTHING;
    if (compaction == COMPACT_NOTHING)
        return;
    events_emit((struct event){.type = EVENT_COMPACTION_START, .cycle = &cycle->record});
    cycle_begin_phase(cycle, PHASE_COMPACT);
    mixed.is_compacting = cycle->record.is_compacting = true;
    for (int round = 0; round < MOST_COMPACTION_ROUNDS; round++) {
        struct sparse_spans sparse = compaction_find_spans(compaction);
        if (!sparse.count || !evacuate(cycle, sparse) || !sparse.is_cut_short)
            break;
    }
    mixed.is_compacting = cycle->record.is_compacting = false;
    cycle_end_phase(cycle, PHASE_COMPACT);
}

void precise_step_end_global(struct cycle *cycle)
{
    sweep_all(cycle);
    compact(cycle);
    if (mixed.has_nursery)
        young_adapt_to_global(cycle);
    step_resize(cycle);
    step_reopen(cycle);
}

static void collect_stopped(struct cycle *cycle)
{
    precise_step_retire_buffers();
    precise_step_trace(cycle);
    precise_step_end_global(cycle);
}

void precise_collect_globally(struct cycle *cycle)
{
    step_prepare(cycle);
    cycle_pause(cycle, collect_stopped);
    precise_step_reclaim(cycle);
    concurrent_note_whole_cycle();
}

void precise_step_reclaim(struct cycle *cycle)
{
    if (cycle->parallel)
        team_review(cycle);
    cycle_begin_phase(cycle, PHASE_RECLAIM);
    ledger.statistics.released_continuations += continuations_release_dead();
    loaders_unload(&cycle->record, &ledger.statistics);
    sizing_release_surplus();
    cycle_end_phase(cycle, PHASE_RECLAIM);
}
