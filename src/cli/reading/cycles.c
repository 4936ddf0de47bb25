#include "cli/reading/cycles.h"

#include "cli/command.h"
#include "cli/reading/names.h"
#include "cli/reading/queue.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* 16 MB. HotSpot scatters a cycle's events over a chunk, which holds some thousands of cycles. */
    MOST_OPEN_CYCLES = 64 * 1024,
    BUCKET_BITS = 16,
};

/* lucidgc reports the range of addresses when the user has set no maximum. */
static const int64_t unlimited_bytes = (int64_t)1 << 40;

struct open_cycle {
    struct recorded_cycle cycle;
    bool has_collection, has_young, has_old;
    struct open_cycle *next_in_bucket;
};

/* Each open cycle is in the queue and in one bucket. */
struct cycles {
    const struct recorded_run *run;
    void (*on_cycle)(void *context, const struct recorded_cycle *cycle);
    void *context;
    struct queue queue;
    int64_t highest_closed_id;
    uint64_t late_count;
    struct open_cycle *buckets[1 << BUCKET_BITS];
};

static bool has_lower_id(const void *item, const void *other)
{
    return ((const struct open_cycle *)item)->cycle.id < ((const struct open_cycle *)other)->cycle.id;
}

static struct open_cycle **link_to(struct cycles *cycles, int64_t id)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    struct open_cycle **link = &cycles->buckets[(uint64_t)id * golden_ratio >> (64 - BUCKET_BITS)];
    while (*link && (*link)->cycle.id != id)
        link = &(*link)->next_in_bucket;
    return link;
}

/* ZGC reserves many times its maximum. lucidgc's maximum can change, so its samples know best. */
static void settle_maximum(const struct recorded_run *run, struct heap_sample *sample)
{
    if (run->runtime != RUNTIME_LUCIDGC && run->configured_maximum_bytes > 0)
        sample->maximum_bytes = run->configured_maximum_bytes;
    if (sample->maximum_bytes <= 0 ||
        (run->runtime == RUNTIME_LUCIDGC && sample->maximum_bytes >= unlimited_bytes))
        sample->maximum_bytes = JFR_ABSENT;
}

static void close_lowest(struct cycles *cycles)
{
    static const char *const young_collectors[] = {"scavenge", "DefNew",    "ParNew", "ParallelScavenge",
                                                   "G1New",    "ZGC Minor", NULL};
    struct open_cycle *open = queue_pop(&cycles->queue);
    struct recorded_cycle *cycle = &open->cycle;
    *link_to(cycles, cycle->id) = open->next_in_bucket;
    if (cycle->id > cycles->highest_closed_id)
        cycles->highest_closed_id = cycle->id;
    if (open->has_collection) {
        cycle->is_young =
            !open->has_old && (open->has_young || name_is_among(cycle->collector, young_collectors));
        /* A scavenge does not count its survivors. */
        if (cycle->is_young)
            cycle->live_objects = JFR_ABSENT;
        settle_maximum(cycles->run, &cycle->before);
        settle_maximum(cycles->run, &cycle->after);
        cycles->on_cycle(cycles->context, cycle);
    }
    free(open);
}

static void close_all(void *context)
{
    struct cycles *cycles = context;
    while (cycles->queue.count > 0)
        close_lowest(cycles);
    cycles->highest_closed_id = JFR_ABSENT;
}

static struct open_cycle *cycle_of(struct cycles *cycles, const struct jfr_event *event)
{
    int64_t id = jfr_integer(jfr_field(event->fields, "gcId"));
    struct open_cycle *open = *link_to(cycles, id);
    if (open)
        return open;
    if (cycles->queue.count == MOST_OPEN_CYCLES)
        close_lowest(cycles);
    cycles->late_count += id != JFR_ABSENT && id <= cycles->highest_closed_id;
    const struct heap_sample none = {JFR_ABSENT, JFR_ABSENT, JFR_ABSENT, JFR_ABSENT};
    open = *link_to(cycles, id) = allocated(1, sizeof *open);
    open->cycle = (struct recorded_cycle){
        .id = id,
        .before = none,
        .after = none,
        .allocated_bytes = JFR_ABSENT,
        .live_objects = JFR_ABSENT,
        .copied_bytes = JFR_ABSENT,
        .promoted_bytes = JFR_ABSENT,
        .compacted_bytes = JFR_ABSENT,
        .threads = JFR_ABSENT,
        .user_cpu_ns = JFR_ABSENT,
        .system_cpu_ns = JFR_ABSENT,
    };
    queue_push(&cycles->queue, open);
    return open;
}

/* An ID that is used again begins a new sequence, even where the clocks did not show one. */
static struct open_cycle *start_over(struct cycles *cycles, const struct jfr_event *event)
{
    close_all(cycles);
    return cycle_of(cycles, event);
}

static void on_collection(void *context, const struct jfr_event *event)
{
    struct open_cycle *open = cycle_of(context, event);
    if (open->has_collection)
        open = start_over(context, event);
    open->has_collection = true;
    open->cycle.collector = name_of(jfr_field(event->fields, "name"));
    open->cycle.cause = name_of(jfr_field(event->fields, "cause"));
    open->cycle.start_ns = event->start_ns;
    open->cycle.end_ns = event->end_ns;
    open->cycle.pause_ns = event_amount(event->fields, "sumOfPauses");
    open->cycle.longest_pause_ns = event_amount(event->fields, "longestPause");
}

static bool belongs_to_another(const struct open_cycle *open, const struct heap_sample *sample,
                               int64_t time_ns)
{
    return open->has_collection && sample->time_ns != JFR_ABSENT &&
           (time_ns == sample->time_ns || time_ns < open->cycle.start_ns || time_ns > open->cycle.end_ns);
}

static void on_heap_summary(void *context, const struct jfr_event *event)
{
    bool is_before = name_is(name_of(jfr_field(event->fields, "when")), "Before GC");
    struct open_cycle *open = cycle_of(context, event);
    if (is_before && belongs_to_another(open, &open->cycle.before, event->start_ns))
        open = start_over(context, event);
    struct heap_sample *sample = is_before ? &open->cycle.before : &open->cycle.after;
    /* Of several samples the outermost count. */
    if (sample->time_ns != JFR_ABSENT && (event->start_ns < sample->time_ns) != is_before)
        return;
    struct jfr_value space = jfr_field(event->fields, "heapSpace");
    *sample = (struct heap_sample){event->start_ns, event_amount(event->fields, "heapUsed"),
                                   event_amount(space, "committedSize"), event_amount(space, "reservedSize")};
}

static void on_young(void *context, const struct jfr_event *event)
{
    cycle_of(context, event)->has_young = true;
}

static void on_old(void *context, const struct jfr_event *event)
{
    cycle_of(context, event)->has_old = true;
}

static void on_pause(void *context, const struct jfr_event *event)
{
    cycle_of(context, event)->cycle.pause_count++;
}

/* G1 reports each pause of a concurrent cycle apart. */
static void add_time(int64_t *sum_ns, int64_t ns)
{
    if (ns != JFR_ABSENT && __builtin_add_overflow(*sum_ns == JFR_ABSENT ? 0 : *sum_ns, ns, sum_ns))
        *sum_ns = INT64_MAX;
}

static void on_cpu_time(void *context, const struct jfr_event *event)
{
    struct recorded_cycle *cycle = &cycle_of(context, event)->cycle;
    add_time(&cycle->user_cpu_ns, event_amount(event->fields, "userTime"));
    add_time(&cycle->system_cpu_ns, event_amount(event->fields, "systemTime"));
}

static void on_details(void *context, const struct jfr_event *event)
{
    struct recorded_cycle *cycle = &cycle_of(context, event)->cycle;
    cycle->reason = name_of(jfr_field(event->fields, "reason"));
    cycle->allocated_bytes = event_amount(event->fields, "allocated");
    cycle->live_objects = event_amount(event->fields, "liveObjects");
    cycle->copied_bytes = event_amount(event->fields, "copied");
    cycle->promoted_bytes = event_amount(event->fields, "promoted");
    cycle->compacted_bytes = event_amount(event->fields, "compacted");
    cycle->threads = event_amount(event->fields, "threads");
    cycle->is_concurrent = event_amount(event->fields, "concurrent") > 0;
    cycle->is_abandoned = event_amount(event->fields, "abandoned") > 0;
    cycle->is_out_of_room = event_amount(event->fields, "outOfRoom") > 0;
}

struct cycles *cycles_listen(struct recording *recording,
                             void (*on_cycle)(void *context, const struct recorded_cycle *cycle),
                             void *context)
{
    static const struct event_handler handlers[] = {
        {"jdk.GarbageCollection", on_collection},
        {"jdk.GCHeapSummary", on_heap_summary},
        {"jdk.YoungGarbageCollection", on_young},
        {"jdk.ZYoungGarbageCollection", on_young},
        {"jdk.OldGarbageCollection", on_old},
        {"jdk.ZOldGarbageCollection", on_old},
        {"jdk.GCPhasePause", on_pause},
        {"jdk.GCCPUTime", on_cpu_time},
        {"lucidgc.Cycle", on_details},
        {0},
    };
    struct cycles *cycles = allocated(1, sizeof *cycles);
    cycles->run = recording_run(recording);
    cycles->on_cycle = on_cycle;
    cycles->context = context;
    cycles->queue.precedes = has_lower_id;
    cycles->highest_closed_id = JFR_ABSENT;
    recording_listen(recording, handlers, close_all, cycles);
    return cycles;
}

void cycles_finish(struct cycles *cycles)
{
    if (cycles->late_count > 0)
        complain("warning: events lay more than %d cycles from the rest of their cycle (%" PRIu64
                 " times), so some cycles lack details",
                 MOST_OPEN_CYCLES, cycles->late_count);
    queue_free(&cycles->queue);
    free(cycles);
}
