#include "observe/statistics.h"

#include "heap/pools.h"
#include "observe/fragmentation.h"
#include "os/clock.h"
#include "os/output.h"
#include "policy/overlap.h"
#include "policy/sticky.h"

#include <string.h>

/* Between occasional reports: five a second show a trend, and each may take this share of the time. */
#define LEAST_INTERVAL_NS (200 * NS_PER_MS)

enum {
    INTERVAL_PER_COST = 500,
    /* Counting so many takes that share of the least interval. */
    OCCASIONAL_OBJECTS = 10000,
    AREA_COUNT = LGC_AREA_TENURED_LOA + 1,
};

struct reports {
    lgc_allocation_profile profiles[AREA_COUNT];
    lgc_free_memory free_memory[AREA_COUNT];
    lgc_fragmentation fragmentation;
};

struct workspace {
    struct profile profile;
    size_t counted_small_bytes; /* of the program's allocation, in this round or earlier ones */
    struct free_entry_list list;
    struct heap_parts parts; /* when the list was made */
    struct histogram histogram;
    struct demands demands;
    struct reports last; /* a cycle ID of 0 means that there is none */
    struct reports now;
};

static struct {
    struct listener listener;
    enum statistics_level level;
    const struct options *options;
    void (*review_paths)(void);
    bool has_round; /* that is still to be reported, though it may have stopped counting */
    bool is_due[2]; /* in the global cycle under way, and in the local one */
    uint64_t next_round_ns;
    uint64_t spent_ns;
    struct workspace *work; /* made on first use, and kept */
} statistics;

static bool area_exists(lgc_area area)
{
    /* An object that cannot move is born in its tenured cell. */
    if (area == LGC_AREA_NURSERY)
        return collector.policy->scavenge && collector.policy != &sticky_policy;
    return area == LGC_AREA_TENURED || ((unsigned)area < AREA_COUNT && large_area.keeps_free_blocks);
}

/* The pools come before their sum. */
#define FOR_EACH_TENURED_AREA(area)                                                                          \
    for (lgc_area area = large_area.keeps_free_blocks ? LGC_AREA_TENURED_SOA : LGC_AREA_TENURED; area;       \
         (area) = (area) == LGC_AREA_TENURED_SOA   ? LGC_AREA_TENURED_LOA                                    \
                  : (area) == LGC_AREA_TENURED_LOA ? LGC_AREA_TENURED                                        \
                                                   : 0)

/* This and the next need the heap lock. */
static void count_small_allocation(void)
{
    struct workspace *work = statistics.work;
    size_t bytes = heap.allocated_bytes - heap.large_bytes;
    work->profile.round_bytes[area_exists(LGC_AREA_NURSERY) ? TALLY_NURSERY : TALLY_SMALL] +=
        tally ? bytes - work->counted_small_bytes : 0;
    work->counted_small_bytes = bytes;
}

static void describe_round(lgc_area area, lgc_allocation_profile *result)
{
    uint64_t start_ns = os_now_ns();
    profile_describe(&statistics.work->profile, area, result);
    result->merge_ns = os_now_ns() - start_ns;
}

static void emit(enum event_type type, const struct cycle_record *cycle, struct statistics_record record)
{
    events_emit((struct event){.type = type, .cycle = cycle, .statistics = record});
}

static void emit_profile(const struct cycle_record *cycle, enum statistics_moment moment, lgc_area area,
                         const lgc_allocation_profile *profile)
{
    emit(EVENT_ALLOCATION_PROFILE, cycle, (struct statistics_record){moment, area, .profile = profile});
}

static void end_nursery_round(const struct cycle_record *cycle)
{
    lgc_allocation_profile *result = &statistics.work->last.profiles[LGC_AREA_NURSERY];
    heap_lock();
    count_small_allocation();
    describe_round(LGC_AREA_NURSERY, result);
    profile_begin_round(&statistics.work->profile, LGC_AREA_NURSERY);
    heap_unlock();
    result->cycle_id = cycle->id;
    emit_profile(cycle, AT_COLLECTION_START, LGC_AREA_NURSERY, result);
}

static void end_tenured_round(const struct cycle_record *cycle, enum statistics_moment moment)
{
    lgc_allocation_profile *results = statistics.work->last.profiles;
    heap_lock();
    count_small_allocation();
    uint64_t start_ns = os_now_ns();
    profile_average(&statistics.work->profile);
    uint64_t average_ns = os_now_ns() - start_ns;
    FOR_EACH_TENURED_AREA (area)
        describe_round(area, &results[area]);
    profile_begin_round(&statistics.work->profile, LGC_AREA_TENURED);
    heap_unlock();
    FOR_EACH_TENURED_AREA (area) {
        results[area].cycle_id = cycle->id;
        results[area].average_ns = average_ns;
        emit_profile(cycle, moment, area, &results[area]);
    }
}

/* False if there is no memory for it, or the heap is only partly swept. */
static bool list_free_entries(void)
{
    struct workspace *work = statistics.work;
    if (overlap.cycle && overlap.cycle->record.is_sweeping)
        return false;
    heap_lock();
    free_entries_list(&work->list);
    work->parts = pools_measure_parts();
    heap_unlock();
    histogram_begin(&work->histogram, &work->last.profiles[LGC_AREA_TENURED].average_sizes);
    return !work->list.is_incomplete;
}

static void describe_free_memory(lgc_area area, uint64_t cycle_id, lgc_free_memory *result)
{
    struct workspace *work = statistics.work;
    free_memory_describe(&work->histogram, &work->list, &work->parts, area, result);
    result->cycle_id = cycle_id;
    if (collector.verify && (result->histogram.bytes != result->pool_free_bytes ||
                             result->histogram.count != result->pool_entry_count))
        os_fatal("verify: %s has %lu free bytes in %lu entries, but its counts say %lu and %lu",
                 area_name(area), result->histogram.bytes, result->histogram.count, result->pool_free_bytes,
                 result->pool_entry_count);
}

/* False if there is no profile to go by. */
static bool estimate(uint64_t cycle_id, lgc_fragmentation *result)
{
    struct workspace *work = statistics.work;
    uint64_t start_ns = os_now_ns();
    uint64_t start_cpu_ns = os_thread_cpu_ns();
    demands_gather(&work->demands, &work->profile, &work->list);
    if (!work->demands.count)
        return false;
    fragmentation_estimate(&work->demands, &work->list, &work->histogram, result);
    result->cycle_id = cycle_id;
    result->cpu_ns = os_thread_cpu_ns() - start_cpu_ns;
    result->time_ns = os_now_ns() - start_ns;
    return true;
}

static bool wants_estimate(const struct cycle_record *cycle)
{
    enum estimate_choice choice = statistics.options->fragmentation_estimate;
    bool is_local = cycle && cycle->type == CYCLE_SCAVENGE;
    return choice != ESTIMATE_OFF && choice != (is_local ? ESTIMATE_GLOBAL : ESTIMATE_LOCAL);
}

static void report_free_memory(const struct cycle_record *cycle, enum statistics_moment moment)
{
    struct reports *reports = moment == AT_COLLECTION_END ? &statistics.work->last : &statistics.work->now;
    uint64_t id = cycle ? cycle->id : 0;
    reports->fragmentation.cycle_id = 0;
    /* It takes time in proportion to the heap, so a pause that is meant to be short has it only on demand. */
    if ((cycle && cycle->is_concurrent && statistics.level != STATISTICS_COMPLETE) || !list_free_entries())
        return;
    FOR_EACH_TENURED_AREA (area) {
        describe_free_memory(area, id, &reports->free_memory[area]);
        emit(EVENT_FREE_MEMORY, cycle,
             (struct statistics_record){moment, area, .free_memory = &reports->free_memory[area]});
    }
    if (wants_estimate(cycle) && estimate(id, &reports->fragmentation))
        emit(EVENT_FRAGMENTATION, cycle,
             (struct statistics_record){moment, LGC_AREA_TENURED, .fragmentation = &reports->fragmentation});
}

static void begin_collection(const struct cycle_record *cycle)
{
    bool is_global = cycle->type != CYCLE_SCAVENGE;
    if (area_exists(LGC_AREA_NURSERY))
        end_nursery_round(cycle);
    if (is_global)
        end_tenured_round(cycle, AT_COLLECTION_START);
}

static void end_collection(const struct cycle_record *cycle)
{
    if (cycle->type == CYCLE_SCAVENGE)
        end_tenured_round(cycle, AT_COLLECTION_END);
    report_free_memory(cycle, AT_COLLECTION_END);
}

static void report(const struct event *event)
{
    if (event->type == EVENT_MEASURED_BEFORE)
        begin_collection(event->cycle);
    else if (event->type == EVENT_COMPACTION_START)
        report_free_memory(event->cycle, AT_COMPACTION_START);
    else
        end_collection(event->cycle);
}

static void count_allocation(bool counts)
{
    struct workspace *work = statistics.work;
    if (counts == (tally != NULL))
        return;
    heap_lock();
    count_small_allocation();
    STORE_RELAXED(tally, counts ? &work->profile.tally : NULL);
    heap_unlock();
    statistics.review_paths();
}

static void open_round(void)
{
    statistics.has_round = true;
    heap_lock();
    statistics.work->profile.tally.calls_left =
        statistics.level == STATISTICS_COMPLETE ? 0 : OCCASIONAL_OBJECTS;
    heap_unlock();
    count_allocation(true);
}

void statistics_review(void)
{
    if (statistics.level == STATISTICS_OCCASIONAL && tally &&
        !__atomic_load_n(&tally->calls_left, __ATOMIC_RELAXED))
        count_allocation(false);
}

static bool *is_due_in(const struct cycle_record *cycle)
{
    return &statistics.is_due[cycle->type == CYCLE_SCAVENGE];
}

static void pace_occasional_rounds(const struct cycle_record *cycle, uint64_t now_ns)
{
    if (*is_due_in(cycle)) {
        statistics.has_round = false;
        statistics.next_round_ns =
            now_ns + max_size(LEAST_INTERVAL_NS, statistics.spent_ns * INTERVAL_PER_COST);
        count_allocation(false);
    } else if (!statistics.has_round && now_ns >= statistics.next_round_ns) {
        open_round();
    }
}

static void report_if_due(const struct event *event)
{
    if (!*is_due_in(event->cycle))
        return;
    report(event);
    statistics.spent_ns += events_now_ns() - event->time_ns;
}

static void on_event(const struct event *event)
{
    switch (event->type) {
    case EVENT_MEASURED_BEFORE:
        *is_due_in(event->cycle) = statistics.has_round && (statistics.level == STATISTICS_COMPLETE ||
                                                            event->cycle->type != CYCLE_SCAVENGE);
        if (event->cycle->type != CYCLE_SCAVENGE)
            statistics.spent_ns = 0;
        report_if_due(event);
        break;
    case EVENT_COMPACTION_START:
        report_if_due(event);
        break;
    case EVENT_MEASURED_AFTER:
        if (tally && area_exists(LGC_AREA_NURSERY))
            statistics.work->profile.round_bytes[TALLY_SMALL] += event->cycle->promoted_bytes;
        report_if_due(event);
        break;
    case EVENT_CYCLE_END:
        if (statistics.level == STATISTICS_OCCASIONAL)
            pace_occasional_rounds(event->cycle, event->time_ns);
        *is_due_in(event->cycle) = false;
        break;
    default:
        break;
    }
}

static bool have_workspace(void)
{
    statistics.work = statistics.work ?: os_map(sizeof *statistics.work);
    return statistics.work != NULL;
}

void statistics_init(const struct options *options, void (*review_paths)(void))
{
    statistics.options = options;
    statistics.review_paths = review_paths;
}

static void forget_all(void)
{
    count_allocation(false);
    statistics.has_round = statistics.is_due[false] = false;
    memset(&statistics.work->profile, 0, sizeof statistics.work->profile);
    memset(&statistics.work->last, 0, sizeof statistics.work->last);
}

void statistics_set_level(enum statistics_level level)
{
    if (level == statistics.level || !have_workspace())
        return;
    if (!statistics.listener.notify) {
        statistics.listener.notify = on_event;
        events_listen(&statistics.listener);
    }
    /* An occasional round may have a gap, which a complete one must not inherit. */
    if (level == STATISTICS_OFF || statistics.level == STATISTICS_OCCASIONAL)
        forget_all();
    statistics.level = level;
    heap_lock();
    if (gap_keeper)
        gap_keeper->keep_count(level == STATISTICS_COMPLETE);
    heap_unlock();
    if (level != STATISTICS_OFF)
        open_round();
}

void statistics_report_so_far(void)
{
    if (statistics.level == STATISTICS_OFF)
        return;
    if (area_exists(LGC_AREA_NURSERY))
        emit_profile(NULL, AT_OUTPUT_END, LGC_AREA_NURSERY,
                     statistics_profile(LGC_AREA_NURSERY, LGC_MOMENT_NOW));
    FOR_EACH_TENURED_AREA (area)
        emit_profile(NULL, AT_OUTPUT_END, area, statistics_profile(area, LGC_MOMENT_NOW));
    if (statistics.level == STATISTICS_COMPLETE)
        report_free_memory(NULL, AT_OUTPUT_END);
}

const lgc_allocation_profile *statistics_profile(lgc_area area, lgc_moment moment)
{
    struct workspace *work = statistics.work;
    if (statistics.level == STATISTICS_OFF || !area_exists(area))
        return NULL;
    if (moment != LGC_MOMENT_NOW)
        return work->last.profiles[area].cycle_id ? &work->last.profiles[area] : NULL;
    heap_lock();
    count_small_allocation();
    describe_round(area, &work->now.profiles[area]);
    heap_unlock();
    return &work->now.profiles[area];
}

const lgc_free_memory *statistics_free_memory(lgc_area area, lgc_moment moment)
{
    if (area == LGC_AREA_NURSERY || !area_exists(area) || !have_workspace())
        return NULL;
    struct workspace *work = statistics.work;
    if (moment != LGC_MOMENT_NOW)
        return work->last.free_memory[area].cycle_id ? &work->last.free_memory[area] : NULL;
    if (!list_free_entries())
        return NULL;
    describe_free_memory(area, 0, &work->now.free_memory[area]);
    return &work->now.free_memory[area];
}

const lgc_fragmentation *statistics_fragmentation(lgc_moment moment)
{
    struct workspace *work = statistics.work;
    if (statistics.level == STATISTICS_OFF)
        return NULL;
    if (moment != LGC_MOMENT_NOW)
        return work->last.fragmentation.cycle_id ? &work->last.fragmentation : NULL;
    heap_lock();
    count_small_allocation();
    heap_unlock();
    return list_free_entries() && estimate(0, &work->now.fragmentation) ? &work->now.fragmentation : NULL;
}
