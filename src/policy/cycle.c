#include "policy/cycle.h"

#include "os/clock.h"
#include "os/modules.h"
#include "policy/ledger.h"
#include "trace/roots.h"
#include "trace/world.h"

static void emit(const struct cycle *cycle, enum event_type type, uint64_t time_ns)
{
    events_emit((struct event){.type = type, .time_ns = time_ns, .cycle = &cycle->record});
}

static enum cycle_type shown_type(enum cycle_type type, bool is_concurrent)
{
    const struct policy *policy = collector.policy;
    if (type != CYCLE_GLOBAL)
        return type == CYCLE_SCAVENGE ? policy->local_type : type;
    return is_concurrent ? policy->concurrent_type : policy->global_type;
}

static void start_cpu_clocks(struct cycle *cycle)
{
    cycle->start_cpu_ns = os_thread_cpu_ns();
    cycle->start_system_ns = events_want_system_time ? os_thread_system_ns() : 0;
}

static void stop_cpu_clocks(struct cycle *cycle)
{
    uint64_t cpu_ns = os_thread_cpu_ns() - cycle->start_cpu_ns;
    cycle->record.main_cpu_ns += cpu_ns;
    if (events_want_system_time)
        cycle->record.system_cpu_ns +=
            min_size(excess(os_thread_system_ns(), cycle->start_system_ns), cpu_ns);
}

void cycle_leave(struct cycle *cycle)
{
    stop_cpu_clocks(cycle);
    ledger.current = NULL;
}

void cycle_take_up(struct cycle *cycle)
{
    start_cpu_clocks(cycle);
    ledger.current = &cycle->record;
}

void cycle_begin(struct cycle *cycle, bool is_concurrent)
{
    cycle->record = (struct cycle_record){.id = ++collector.last_cycle_id,
                                          .type = cycle->order.type,
                                          .shown_type = shown_type(cycle->order.type, is_concurrent),
                                          .is_concurrent = is_concurrent,
                                          .concurrent = cycle->record.concurrent,
                                          .cause = cycle->order.cause,
                                          .reason = cycle->order.reason,
                                          .start_ns = events_now_ns(),
                                          .is_requested = cycle->order.is_requested ||
                                                          cause_is_explicit(cycle->order.cause) ||
                                                          cause_releases(cycle->order.cause),
                                          .request_bytes = cycle->order.request_bytes,
                                          .markers = 1};
    start_cpu_clocks(cycle);
    ledger_open(&cycle->record);
    emit(cycle, EVENT_CYCLE_START, cycle->record.start_ns);
}

void cycle_end(struct cycle *cycle)
{
    stop_cpu_clocks(cycle);
    cycle->record.end_ns = events_now_ns();
    ledger_enter(&cycle->record);
    emit(cycle, EVENT_CYCLE_END, cycle->record.end_ns);
    ledger_close();
}

void cycle_begin_phase(struct cycle *cycle, enum phase phase)
{
    cycle->phase_start_ns[phase] = events_now_ns();
    events_emit((struct event){.type = EVENT_PHASE_START,
                               .time_ns = cycle->phase_start_ns[phase],
                               .cycle = &cycle->record,
                               .phase = phase});
}

void cycle_end_phase(struct cycle *cycle, enum phase phase)
{
    uint64_t now_ns = events_now_ns();
    cycle->record.phase_ns[phase] += now_ns - cycle->phase_start_ns[phase];
    events_emit((struct event){.type = EVENT_PHASE_END,
                               .time_ns = now_ns,
                               .duration_ns = now_ns - cycle->phase_start_ns[phase],
                               .cycle = &cycle->record,
                               .phase = phase});
}

struct pause {
    struct cycle *cycle;
    void (*steps)(struct cycle *cycle);
};

static void run_stopped(void *context)
{
    const struct pause *pause = context;
    cycle_begin_phase(pause->cycle, PHASE_STOP);
    world_stop();
    cycle_end_phase(pause->cycle, PHASE_STOP);
    ledger_note_stop(&pause->cycle->record);
    pause->steps(pause->cycle);
    cycle_begin_phase(pause->cycle, PHASE_RESUME);
    world_resume();
    cycle_end_phase(pause->cycle, PHASE_RESUME);
}

static void run_frozen(void *pause)
{
    atomic_store(&collector.awaits_loader, false);
    roots_choose_segments();
    run_stopped(pause);
}

void cycle_pause(struct cycle *cycle, void (*steps)(struct cycle *cycle))
{
    struct cycle_record *record = &cycle->record;
    uint64_t start_ns = record->last_pause_start_ns = events_now_ns();
    record->pause_count++;
    emit(cycle, EVENT_PAUSE_START, start_ns);
    /* A thread that stops of its own accord is not in the loader, and static data is then no root. */
    if (world.cooperative) {
        run_stopped(&(struct pause){cycle, steps});
    } else {
        atomic_store(&collector.awaits_loader, true);
        os_with_modules_frozen(run_frozen, &(struct pause){cycle, steps});
    }
    uint64_t pause_ns = events_now_ns() - start_ns;
    record->total_pause_ns += pause_ns;
    if (pause_ns > record->longest_pause_ns)
        record->longest_pause_ns = pause_ns;
    events_emit((struct event){
        .type = EVENT_PAUSE_END, .time_ns = start_ns + pause_ns, .duration_ns = pause_ns, .cycle = record});
}

void cycle_pause_as(struct cycle *cycle, enum pause_kind kind, void (*steps)(struct cycle *cycle))
{
    cycle->record.pause_kind = kind;
    cycle_pause(cycle, steps);
}
