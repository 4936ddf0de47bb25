#include "policy/ledger.h"

#include "heap/pools.h"
#include "policy/pace.h"
#include "policy/thresholds.h"
#include "trace/mutator.h"

struct ledger ledger;

void ledger_open(const struct cycle_record *cycle)
{
    thresholds_watch_usage();
    ledger.current = cycle;
}

void ledger_note_stop(void)
{
    heap_lock();
    pools_note_peaks();
    heap_unlock();
    FOR_EACH_MUTATOR (mutator)
        mutator->bytes_at_last_cycle = mutator_allocated_bytes(mutator);
}

void ledger_note_collected(const struct cycle_record *cycle)
{
    heap_lock();
    FOR_EACH_POOL (pool)
        if (cycle->type != CYCLE_SCAVENGE || pool_is_scavenged(pool))
            pool->after_collection = pools_measure(pool->parts);
    heap_unlock();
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
        ledger_note_collected(cycle);
    if (!cycle->abandoned)
        thresholds_review_after(cycle);
}

void ledger_close(void)
{
    ledger.current = NULL;
}
