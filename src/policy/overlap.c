#include "policy/overlap.h"

#include "policy/kickoff.h"
#include "policy/sizing.h"

enum {
    /* Of the markers, as in HotSpot. */
    BACKGROUND_DIVISOR = 4
};

struct overlap overlap = {.attention_bytes = SIZE_MAX};

static struct cycle open_cycle;

unsigned overlap_thread_limit(void)
{
    unsigned markers = collector.markers_at_checkpoint ?: collector_marker_limit();
    if (collector.concurrent_threads && !collector.markers_at_checkpoint)
        return collector.concurrent_threads;
    return markers > 1 ? (markers + BACKGROUND_DIVISOR - 1) / BACKGROUND_DIVISOR : 0;
}

void overlap_run_in_background(background_step step)
{
    /* If the program has stopped the world, a stopped thread may hold what starting one needs. */
    background_run(step, world.stop_depth ? 0 : overlap_thread_limit());
}

struct cycle *overlap_begin(struct cycle_order order)
{
    open_cycle = (struct cycle){.order = order, .marker = collector_leader()};
    open_cycle.record.concurrent = kickoff_begin();
    overlap.cycle = &open_cycle;
    __atomic_store_n(&overlap.attention_bytes, 0, __ATOMIC_RELAXED);
    cycle_begin(&open_cycle, true);
    return &open_cycle;
}

void overlap_note_halt(struct cycle *cycle, struct halt_record halt)
{
    cycle->record.halt = halt;
    if (!cycle->record.abandoned)
        cycle->record.cause = CAUSE_COMPLETION;
    events_emit((struct event){.type = EVENT_CYCLE_HALTED, .cycle = &cycle->record});
}

void overlap_end(struct cycle *cycle)
{
    background_stop();
    cycle->record.worker_cpu_ns += background_take_cpu_ns();
    if (cycle->record.concurrent.traced_in_background_bytes)
        cycle->record.markers = (unsigned)max_size(cycle->record.markers, background_alive() + 1);
    overlap.cycle = NULL;
    cycle_end(cycle);
    kickoff_plan();
    atomic_store(&collector.owes_finalizers, true);
}

enum errand_kind {
    ERRAND_START,
    ERRAND_ADVANCE,
    ERRAND_MAKE_ROOM,
    ERRAND_FINISH,
};

struct errand {
    enum errand_kind kind;
    bool is_stress;
    const char *reason;
};

static void *run_errand(void *context)
{
    const struct errand *errand = context;
    const struct overlap_steps *steps = collector.policy->overlap;
    struct cycle *cycle = overlap.cycle;
    if (cycle)
        cycle_take_up(cycle);
    if (errand->kind == ERRAND_START)
        steps->start((struct cycle_order){.cause = errand->is_stress ? CAUSE_STRESS : CAUSE_ALLOCATION,
                                          .reason = errand->reason});
    else if (errand->kind == ERRAND_ADVANCE)
        steps->advance(cycle, errand->is_stress);
    else if (errand->kind == ERRAND_FINISH || !steps->make_room || !steps->make_room(cycle))
        steps->finish(cycle, errand->reason);
    if (overlap.cycle)
        cycle_leave(overlap.cycle);
    return NULL;
}

static void start(const char *reason, bool is_stress)
{
    collector_enter(run_errand, &(struct errand){ERRAND_START, is_stress, reason});
}

static bool is_due(void)
{
    return __atomic_load_n(&overlap.cycle, __ATOMIC_RELAXED) ? collector.policy->overlap->is_due()
                                                             : overlap_wants_attention();
}

void overlap_attend(bool is_stress)
{
    if (collector_lock_depth || !(is_stress || is_due()) || !collector_lock_unless_stuck())
        return;
    collector_refresh();
    if (collector_can_collect() && (is_stress || is_due())) {
        if (overlap.cycle)
            collector_enter(run_errand, &(struct errand){ERRAND_ADVANCE, is_stress, NULL});
        else if (is_stress || (kickoff_is_due(0) && !collector.only_when_forced))
            start(is_stress ? "collect-every" : "kickoff", is_stress);
    }
    collector_unlock();
}

static bool is_at_soft_max(size_t request_bytes)
{
    return block_counts.used * BLOCK_BYTES + request_bytes > sizing_soft_max_bytes() &&
           ((overlap.cycle && overlap.cycle->record.is_sweeping) || sizing_prefers_cycle(request_bytes));
}

bool overlap_covers_growth(size_t request_bytes)
{
    while (overlap.cycle && is_at_soft_max(request_bytes))
        collector_enter(run_errand, &(struct errand){ERRAND_MAKE_ROOM, false, "soft maximum"});
    if (is_at_soft_max(request_bytes))
        return false;
    if (!collector.policy->overlap || !kickoff_is_planned())
        return overlap.cycle != NULL;
    if (!overlap.cycle || !overlap.cycle->record.is_sweeping)
        kickoff_note_full_heap();
    if (!overlap.cycle && kickoff_is_due(request_bytes)) {
        start("kickoff", false);
        return overlap.cycle != NULL;
    }
    return true;
}

bool overlap_make_room(void)
{
    if (!overlap.cycle)
        return false;
    collector_enter(run_errand, &(struct errand){ERRAND_MAKE_ROOM, false, "heap full"});
    return true;
}

void overlap_finish(const char *reason)
{
    if (!overlap.cycle)
        return;
    overlap.cycle->is_superseded = true;
    run_errand(&(struct errand){ERRAND_FINISH, false, reason});
}

void overlap_halt(const char *reason)
{
    if (overlap.cycle)
        collector_enter(run_errand, &(struct errand){ERRAND_FINISH, false, reason});
}
