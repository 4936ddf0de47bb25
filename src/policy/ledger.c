#include "policy/ledger.h"

#include "heap/pools.h"
#include "policy/collector.h"
#include "policy/pace.h"
#include "policy/thresholds.h"

struct ledger ledger;

static void measure_before(struct cycle_record *cycle)
{
    cycle->parts_before = pools_measure_parts();
    cycle->before = heap_summary();
    cycle->allocated_bytes = heap.allocated_bytes;
    cycle->large_allocated_bytes = heap.large_bytes;
}

void ledger_open(struct cycle_record *cycle)
{
    /* For a cycle that never gets to measure with the world stopped. */
    heap_lock();
    measure_before(cycle);
    heap_unlock();
    cycle->before_ns = cycle->start_ns;
    cycle->after = cycle->before;
    cycle->parts_after = cycle->parts_before;
    cycle->tenure_threshold = collector.tenure_threshold;
    thresholds_watch_usage();
    ledger.current = cycle;
}

void ledger_note_stop(struct cycle_record *cycle)
{
    heap_lock();
    pools_note_peaks();
    heap_unlock();
    cycle->stopped_threads = 0;
    FOR_EACH_MUTATOR (mutator) {
        if (cycle->pause_kind != PAUSE_INCREMENT && cycle->pause_kind != PAUSE_INITIAL)
            mutator->bytes_at_last_cycle = mutator_allocated_bytes(mutator);
        cycle->stopped_threads += mutator != current_mutator;
    }
}

void ledger_note_collecting(struct cycle_record *cycle)
{
    measure_before(cycle);
    if (cycle->is_concurrent) {
        cycle->before_ns = cycle->last_pause_start_ns;
        cycle->is_sweeping = true;
    }
    events_emit((struct event){.type = EVENT_MEASURED_BEFORE, .cycle = cycle});
}

static void note_pools_collected(const struct cycle_record *cycle)
{
    heap_lock();
    FOR_EACH_POOL (pool)
        if (cycle->type != CYCLE_SCAVENGE || pool_is_scavenged(pool))
            pool->after_collection = pools_usage(&cycle->parts_after, pool->parts);
    heap_unlock();
}

void ledger_note_collected(struct cycle_record *cycle)
{
    cycle->parts_after = pools_measure_parts();
    cycle->after = heap_summary();
    cycle->is_sweeping = false;
    note_pools_collected(cycle);
    events_emit((struct event){.type = EVENT_MEASURED_AFTER, .cycle = cycle});
}

void ledger_enter(const struct cycle_record *cycle)
{
    struct collector_account *account = cycle->type == CYCLE_SCAVENGE ? &ledger.local : &ledger.global;
    account->cycles++;
    account->total_pause_ns += cycle->total_pause_ns;
    account->last = *cycle;
    ledger.statistics.cycles++;
    ledger.statistics.main_cpu_ns += cycle->main_cpu_ns;
    ledger.statistics.worker_cpu_ns += cycle->worker_cpu_ns;
    ledger.statistics.last_threads = cycle->markers;
    pace_note_cycle(cycle);
    if (cycle->type == CYCLE_EPSILON)
        note_pools_collected(cycle);
    if (!cycle->abandoned)
        thresholds_review_after(cycle);
}

void ledger_close(void)
{
    ledger.current = NULL;
}
