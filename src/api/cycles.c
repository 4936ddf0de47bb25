/* Asking for cycles, and reading about them. */
#include "api/management.h"
#include "heap/pools.h"
#include "os/modules.h"
#include "policy/ledger.h"
#include "trace/world.h"

/* By the program, on this thread. */
static THREAD_LOCAL unsigned stop_depth;

void management_lock(const char *function)
{
    door_require_start(function);
    collector_lock();
    collector_refresh();
}

static void stop_world(void *unused)
{
    (void)unused;
    atomic_store(&collector.awaits_loader, false);
    world_stop();
}

void management_stop_world(void)
{
    if (world.cooperative || world.stop_depth) {
        world_stop();
        return;
    }
    atomic_store(&collector.awaits_loader, true);
    os_with_modules_frozen(stop_world, NULL);
}

void lgc_stop_world(void)
{
    MANAGEMENT_LOCK();
    management_stop_world();
    stop_depth++;
}

void lgc_resume_world(void)
{
    REQUIRE(stop_depth, "this thread has not stopped the world");
    stop_depth--;
    world_resume();
    collector_unlock();
}

const char *lgc_cause_name(lgc_cause cause)
{
    return cycle_cause_name((enum cycle_cause)cause);
}

const char *lgc_cycle_type_name(lgc_cycle_type type)
{
    return cycle_type_name((enum cycle_type)type);
}

const char *lgc_phase_name(lgc_phase phase)
{
    return phase_name((enum phase)phase);
}

bool management_collect(struct cycle_order order)
{
    if (collector_lock_depth && events_are_being_told())
        return false;
    order.reason = "requested";
    order.is_requested = true;
    if (!collector.policy->collect)
        order.type = CYCLE_EPSILON;
    bool borrows = !current_mutator;
    if (borrows && !mutator_attach())
        return false;
    bool collected = collector_collect(order);
    if (borrows)
        mutator_detach();
    return collected;
}

bool management_collect_now(enum cycle_cause cause, const char *reason, lgc_error *error)
{
    collector_refresh();
    if (!collector.policy->collect)
        return refuse_call(error, "the policy %s never collects", collector.policy->name);
    if (!collector_can_collect() || collector.only_when_forced)
        return refuse_call(error, "the program has disabled collection for now");
    bool borrows = !current_mutator;
    if (borrows && !mutator_attach())
        return refuse_call(error, "out of memory");
    collector_run_cycle((struct cycle_order){.cause = cause, .reason = reason, .is_requested = true});
    atomic_store(&collector.owes_finalizers, true);
    if (borrows)
        mutator_detach();
    return true;
}

bool lgc_collect(lgc_cause cause)
{
    door_require_start(__func__);
    REQUIRE(cause == LGC_CAUSE_ALLOCATION || cause == LGC_CAUSE_AGGRESSIVE || cause == LGC_CAUSE_RELEASE ||
                cause == LGC_CAUSE_DUMP || cause == LGC_CAUSE_IDLE ||
                cause_is_explicit((enum cycle_cause)cause),
            "the cause %d (%s) is not one that a program can give; try LGC_CAUSE_EXPLICIT", cause,
            lgc_cause_name(cause) ?: "unknown");
    return management_collect((struct cycle_order){.cause = (enum cycle_cause)cause});
}

bool lgc_collect_local(void)
{
    door_require_start(__func__);
    return management_collect((struct cycle_order){
        .cause = CAUSE_ALLOCATION, .type = collector.policy->scavenge ? CYCLE_SCAVENGE : CYCLE_GLOBAL});
}

lgc_cycle management_describe_cycle(const struct cycle_record *cycle)
{
    if (!cycle)
        return (lgc_cycle){0};
    return (lgc_cycle){
        .id = cycle->id,
        .type = (lgc_cycle_type)cycle->shown_type,
        .cause = (lgc_cause)cycle->cause,
        .reason = cycle->reason,
        .start_ns = cycle->start_ns,
        .end_ns = cycle->end_ns,
        .longest_pause_ns = cycle->longest_pause_ns,
        .total_pause_ns = cycle->total_pause_ns,
        .used_bytes_before = cycle->before.used_bytes,
        .used_bytes_after = cycle->after.used_bytes,
        .total_bytes_before = cycle->before.capacity_bytes,
        .total_bytes_after = cycle->after.capacity_bytes,
        .copied_bytes = cycle->copied_bytes,
        .promoted_bytes = cycle->promoted_bytes,
        .compacted_bytes = cycle->compacted_bytes,
        .threads = cycle->markers,
    };
}

void lgc_get_current_cycle(lgc_cycle *cycle, size_t cycle_bytes)
{
    MANAGEMENT_LOCK();
    lgc_cycle current = management_describe_cycle(ledger.current);
    collector_unlock();
    copy_struct(cycle, cycle_bytes, &current, sizeof current);
}

static size_t collector_count(void)
{
    return collector.policy->scavenge ? 2 : 1;
}

static bool is_local(size_t index)
{
    return index + 1 < collector_count();
}

static const struct collector_account *account_of(size_t index)
{
    return is_local(index) ? &ledger.local : &ledger.global;
}

void lgc_get_last_cycle(size_t index, lgc_cycle *cycle, size_t cycle_bytes)
{
    MANAGEMENT_LOCK();
    lgc_cycle last = management_describe_cycle(index < collector_count() ? &account_of(index)->last : NULL);
    collector_unlock();
    copy_struct(cycle, cycle_bytes, &last, sizeof last);
}

const char *management_collector_name(bool local)
{
    /* The names that the old tools for OpenJ9 look for. */
    if (pools.single)
        return local ? "Copy" : "MarkSweepCompact";
    const struct policy *policy = collector.policy;
    return cycle_type_name(local             ? policy->local_type
                           : policy->collect ? policy->global_type
                                             : CYCLE_EPSILON);
}

size_t lgc_get_collectors(lgc_collector *collectors, size_t capacity, size_t collector_bytes)
{
    MANAGEMENT_LOCK();
    for (size_t index = 0; index < min_size(capacity, collector_count()); index++) {
        bool local = is_local(index);
        lgc_collector each = {management_collector_name(local), local ? "end of minor GC" : "end of major GC",
                              local, account_of(index)->cycles, account_of(index)->total_pause_ns};
        copy_struct((char *)collectors + index * collector_bytes, collector_bytes, &each, sizeof each);
    }
    collector_unlock();
    return collector_count();
}

bool lgc_collector_manages(size_t index, size_t pool)
{
    door_require_start(__func__);
    return index < collector_count() && pool < pools.count &&
           (!is_local(index) || pool_is_scavenged(&pools.entries[pool]));
}

void lgc_get_statistics(lgc_statistics *statistics, size_t statistics_bytes)
{
    MANAGEMENT_LOCK();
    lgc_statistics all = ledger.statistics;
    all.tenure_threshold = collector.tenure_threshold;
    all.most_threads = collector.markers_at_checkpoint ?: collector_marker_limit();
    collector_unlock();
    copy_struct(statistics, statistics_bytes, &all, sizeof all);
}
