/* A cycle is a list of stages, each of which works in steps of some tens of microseconds. A quantum takes
 * steps until its time is up. What the program asks for is collected as under optthruput. */
#include "policy/precise/metronome.h"

#include "heap/precise/lazy_sweep.h"
#include "heap/precise/pretouch.h"
#include "policy/kickoff.h"
#include "policy/ledger.h"
#include "policy/precise/compaction.h"
#include "policy/precise/concurrent.h"
#include "policy/precise/excessive.h"
#include "policy/precise/metronome_beat.h"
#include "policy/precise/metronome_crew.h"
#include "policy/precise/steps.h"
#include "policy/sizing.h"
#include "policy/team.h"
#include "trace/precise/continuations.h"
#include "trace/precise/loaders.h"
#include "trace/precise/queues.h"
#include "trace/precise/shade.h"
#include "trace/precise/snapshot.h"
#include "trace/precise/snapshot_references.h"
#include "trace/precise/verify.h"

/* These two are OpenJ9's. */
#define DEFAULT_QUANTUM_NS (3 * NS_PER_MS)
#define DEFAULT_UTILIZATION 70
/* What a program may allocate during the marking of even the smallest heap. */
#define LEAST_FLOATING_BYTES (32 * MIB)

enum {
    /* Some tens of microseconds, and far less, for cycles that last under collect-every. */
    STEP_ENTRIES = 1024,
    STRESS_ENTRIES = 256,
};

struct stage {
    enum phase phase;
    void (*begin)(void); /* in the pause in which the stage before ends; may be NULL */
    bool (*step)(void);  /* false once there is nothing to do */
};

static struct {
    const struct stage *stage; /* NULL before the snapshot is taken */
    size_t most_taken_bytes;
    uint64_t deadline_ns;
    bool is_stress; /* so a quantum is one step */
} metronome;

static bool mark(void)
{
    if (!metronome.is_stress)
        crew_mark(overlap.cycle, metronome.deadline_ns);
    uint64_t start_ns = os_now_ns();
    size_t bytes =
        shade_step(overlap.cycle->marker, metronome.is_stress ? STRESS_ENTRIES : STEP_ENTRIES, true);
    kickoff_note_work(bytes, os_now_ns() - start_ns);
    overlap.cycle->record.concurrent.traced_by_program_bytes += bytes;
    return bytes || snapshot_reach_slice() || snapshot_references_review_slice() ||
           loaders_reach_parents(snapshot_reach, NULL);
}

static void end_first_marking(void)
{
    snapshot_stop_logging();
    snapshot_references_begin_clearing();
}

static bool revive(void)
{
    return queues_revive_slice(snapshot_reach, NULL) || mark();
}

static const struct stage stages[] = {
    {PHASE_MARK, NULL, mark},
    {PHASE_WEAK, end_first_marking, snapshot_references_clear_slice},
    {PHASE_WEAK, queues_begin_judging, queues_judge_slice},
    {PHASE_WEAK, NULL, revive},
    {PHASE_WEAK, snapshot_references_begin_clearing, snapshot_references_clear_slice},
    {PHASE_WEAK, NULL, queues_enter_slice},
    {PHASE_WEAK, continuations_begin_judging, continuations_judge_slice},
    {PHASE_WEAK, NULL, snapshot_release_slice},
    {PHASE_WEAK, NULL, NULL},
};

static bool has_time(void)
{
    return !metronome.is_stress && os_now_ns() < metronome.deadline_ns;
}

/* True once the last stage is over. */
static bool run_stages(struct cycle *cycle)
{
    bool may_go_on = true;
    while (may_go_on && metronome.stage->step && !marking.has_overflowed) {
        enum phase phase = metronome.stage->phase;
        cycle_begin_phase(cycle, phase);
        while (may_go_on && metronome.stage->step && metronome.stage->phase == phase) {
            bool has_worked = metronome.stage->step();
            may_go_on = !marking.has_overflowed && (!has_worked || has_time());
            if (!has_worked && may_go_on && (++metronome.stage)->begin)
                metronome.stage->begin();
        }
        cycle_end_phase(cycle, phase);
    }
    return !metronome.stage->step;
}

static void take_snapshot(struct cycle *cycle)
{
    trace.cleared_references = cycle->record.cleared_references;
    trace.is_global = true;
    trace.global_cycles++;
    cycle->marker->root_bytes = 0;
    metronome.stage = stages;
    cycle_begin_phase(cycle, PHASE_ROOTS);
    marking.has_overflowed |= !snapshot_take(cycle->marker, precise_cycle_clears_soft(cycle));
    cycle_end_phase(cycle, PHASE_ROOTS);
}

static void end_marking(struct cycle *cycle)
{
    cycle->record.pause_kind = PAUSE_FINAL;
    cycle_end_phase(cycle, PHASE_CONCURRENT_MARK);
    cycle_begin_phase(cycle, PHASE_WEAK);
    cycle->unjudged_bytes = snapshot_close();
    loaders_find_dead();
    ledger_note_collecting(&cycle->record);
    compaction_review_gaps(cycle);
    if (collector.verify)
        verify_precise_marks();
    events_emit((struct event){.type = EVENT_MARKED, .cycle = &cycle->record});
    marking_forget();
    cycle_end_phase(cycle, PHASE_WEAK);
}

/* True once there is nothing left. */
static bool sweep(struct cycle *cycle)
{
    cycle_begin_phase(cycle, PHASE_SWEEP);
    while (lazy_sweep_step() && has_time())
        continue;
    cycle_end_phase(cycle, PHASE_SWEEP);
    return lazy_sweep_is_done();
}

static void quantum_stopped(struct cycle *cycle)
{
    if (!metronome.stage) {
        precise_step_retire_buffers();
        take_snapshot(cycle);
        if (!has_time())
            return;
    }
    if (!lazy_sweep_is_open) {
        threads_retire_buffers();
        if (!run_stages(cycle))
            return;
        end_marking(cycle);
        concurrent_begin_sweep(cycle);
        cycle_begin_phase(cycle, PHASE_CONCURRENT_SWEEP);
        if (!has_time())
            return;
    }
    enum pause_kind kind = cycle->record.pause_kind;
    if (lazy_sweep_is_done() || (sweep(cycle) && has_time()))
        concurrent_end_sweep(cycle);
    if (kind == PAUSE_FINAL)
        cycle->record.pause_kind = kind;
}

static void run_quantum(struct cycle *cycle)
{
    if (!lazy_sweep_is_open)
        crew_gather(cycle);
    cycle_pause_as(cycle, metronome.stage ? PAUSE_INCREMENT : PAUSE_INITIAL, quantum_stopped);
    if (!snapshot.is_open && !lazy_sweep_is_open && !marking.has_overflowed)
        concurrent_close(cycle);
}

static void drop_snapshot(struct cycle *cycle)
{
    threads_retire_buffers();
    cycle_end_phase(cycle, PHASE_CONCURRENT_MARK);
    if (!metronome.stage)
        return;
    snapshot_close();
    snapshot_references_abandon();
    queues_abandon_slices();
    loaders_forget_marked();
    sweep_forget_marks();
    marking_forget();
}

/* Unless it runs out of memory, in which case the marks are worthless. */
static void finish_stopped(struct cycle *cycle)
{
    threads_retire_buffers();
    metronome.deadline_ns = UINT64_MAX;
    metronome.is_stress = false;
    if (metronome.stage && run_stages(cycle)) {
        end_marking(cycle);
        trace.moves = !threads_forbid_moving();
    } else {
        drop_snapshot(cycle);
        cycle->parallel = team_gather(team_global_work_bytes());
        precise_step_trace(cycle);
    }
    precise_step_end_global(cycle);
}

static void finish(struct cycle *cycle, const char *reason)
{
    if (lazy_sweep_is_open) {
        concurrent_halt_sweep(cycle, reason);
        return;
    }
    bool is_tracing = !metronome.stage || metronome.stage == stages;
    /* Once references have been cleared, there is no way back. */
    cycle->record.abandoned = cycle->is_superseded && is_tracing;
    overlap_note_halt(cycle,
                      (struct halt_record){reason, PHASE_CONCURRENT_MARK,
                                           UNFINISHED_SWEEPING | (is_tracing ? UNFINISHED_TRACING : 0)});
    if (!cycle->record.abandoned)
        crew_gather(cycle);
    cycle_pause_as(cycle, PAUSE_FINAL, cycle->record.abandoned ? drop_snapshot : finish_stopped);
    cycle->record.abandoned ? overlap_end(cycle) : concurrent_close(cycle);
}

/* Nothing that is allocated during marking can be freed, so a heap without a maximum needs some bound. */
static bool is_outrun(void)
{
    return !sizing_rules.user_max_bytes && !lazy_sweep_is_open &&
           heap.taken_bytes > metronome.most_taken_bytes;
}

static bool is_due(void)
{
    return beat_is_due() || is_outrun();
}

static void advance(struct cycle *cycle, bool is_stress)
{
    uint64_t start_ns = os_now_ns();
    metronome.is_stress = is_stress;
    metronome.deadline_ns = beat_deadline_ns(start_ns);
    if (marking.has_overflowed)
        finish(cycle, "no memory for marking");
    else if (is_outrun())
        finish(cycle, "allocation too fast");
    else
        run_quantum(cycle);
    beat_charge(start_ns, overlap.cycle && kickoff_debt_bytes());
}

static void start(struct cycle_order order)
{
    struct cycle *cycle = overlap_begin(order);
    metronome.stage = NULL;
    metronome.most_taken_bytes = heap.taken_bytes + LEAST_FLOATING_BYTES +
                                 FLOATING_BYTES_PER_WORK * cycle->record.concurrent.expected_work_bytes;
    cycle_begin_phase(cycle, PHASE_CONCURRENT_MARK);
    if (order.cause == CAUSE_STRESS || beat_is_due())
        advance(cycle, order.cause == CAUSE_STRESS);
}

static void collect_globally(struct cycle *cycle)
{
    /* Its helpers take their place. */
    background_dismiss();
    precise_collect_globally(cycle);
}

void metronome_init(void)
{
    precise_options.quantum_ns = precise_options.quantum_ns ?: precise_options.pause_target_ns ?: DEFAULT_QUANTUM_NS;
    precise_options.utilization = precise_options.utilization ?: DEFAULT_UTILIZATION;
    kickoff_rules.marking_percent = beat_init(precise_options.quantum_ns, precise_options.utilization);
    concurrent_rules.compacts = false;
    pretouch_all(sizing_rules.floor_bytes);
}

static const struct overlap_steps metronome_steps = {is_due, start, advance, concurrent_make_room, finish};

const struct policy metronome_policy = {
    .name = "metronome", .plan = excessive_plan, .collect = collect_globally, .overlap = &metronome_steps};
