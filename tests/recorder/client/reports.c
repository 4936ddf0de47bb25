/* Steps that print what the API and the program's own clock say. */
#include "door.h"
#include "steps.h"

#include <lucidgc/management.h>
#include <stdlib.h>

enum {
    MOST_NOTES = 20000,
    MOST_POOLS = 16
};

struct note {
    lgc_event event;
    lgc_cycle cycle;
};

static struct note *notes;
static size_t note_count;
static size_t ended_count;

/* Not their count, while a concurrent cycle is open. */
static uint64_t last_ended_id;

static void take_note(const lgc_event *event, void *data)
{
    (void)data;
    if (note_count == MOST_NOTES)
        abort();
    notes[note_count++] = (struct note){*event, event->cycle ? *event->cycle : (lgc_cycle){0}};
    if (event->kind == LGC_EVENT_CYCLE_END) {
        ended_count++;
        last_ended_id = notes[note_count - 1].cycle.id;
    }
}

static void watch(char **arguments)
{
    (void)arguments;
    notes = calloc(MOST_NOTES, sizeof *notes);
    lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_CYCLE_END) | LGC_EVENT_BIT(LGC_EVENT_HEAP_RESIZED) |
                     LGC_EVENT_BIT(LGC_EVENT_THRESHOLD_CROSSED),
                 take_note, NULL);
}

static void report_note(const struct note *note)
{
    const lgc_cycle *cycle = &note->cycle;
    if (note->event.kind == LGC_EVENT_HEAP_RESIZED)
        say("resize\tbytes=%zu", note->event.bytes);
    else if (note->event.kind == LGC_EVENT_THRESHOLD_CROSSED)
        say("crossing\tpool=%s\tbytes=%zu", note->event.name, note->event.bytes);
    else
        say("cycle\tid=%lu\ttype=%s\tcause=%s\treason=%s\tstart=%lu\tend=%lu\tpause=%lu\tlongest=%lu\t"
            "used_before=%zu\tused_after=%zu\ttotal_before=%zu\ttotal_after=%zu\tcopied=%zu\tpromoted=%zu\t"
            "compacted=%zu\tthreads=%u",
            cycle->id, lgc_cycle_type_name(cycle->type), lgc_cause_name(cycle->cause), cycle->reason,
            cycle->start_ns, cycle->end_ns, cycle->total_pause_ns, cycle->longest_pause_ns,
            cycle->used_bytes_before, cycle->used_bytes_after, cycle->total_bytes_before,
            cycle->total_bytes_after, cycle->copied_bytes, cycle->promoted_bytes, cycle->compacted_bytes,
            cycle->threads);
}

static void report_pools(void)
{
    lgc_pool pools[MOST_POOLS];
    size_t count = lgc_get_pools(pools, MOST_POOLS, sizeof *pools);
    for (const lgc_pool *pool = pools; pool < pools + count; pool++)
        say("pool\tname=%s\tused=%zu\ttotal=%zu\tused_after=%zu\ttotal_after=%zu", pool->name,
            pool->now.used_bytes, pool->now.total_bytes, pool->after_collection.used_bytes,
            pool->after_collection.total_bytes);
}

static void report_collectors(void)
{
    lgc_collector collectors[2];
    size_t count = lgc_get_collectors(collectors, 2, sizeof *collectors);
    for (size_t i = 0; i < count; i++)
        say("collector\tname=%s\tcycles=%lu\tpause=%lu", collectors[i].name, collectors[i].cycles,
            collectors[i].total_pause_ns);
    lgc_statistics statistics;
    lgc_get_statistics(&statistics, sizeof statistics);
    say("statistics\tcycles=%lu\tcpu=%lu", statistics.cycles,
        statistics.main_cpu_ns + statistics.worker_cpu_ns);
}

static void report(char **arguments)
{
    (void)arguments;
    for (size_t i = 0; i < note_count; i++)
        report_note(&notes[i]);
    report_pools();
    report_collectors();
}

struct stopwatch {
    uint64_t wall_ns;
    uint64_t cpu_ns;
};

/* Reading the CPU clock invites the scheduler, so it is kept outside the time on the wall. */
static struct stopwatch start_stopwatch(void)
{
    uint64_t cpu_ns = own_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    return (struct stopwatch){own_clock_ns(CLOCK_MONOTONIC), cpu_ns};
}

static void report_stall(struct stopwatch start)
{
    uint64_t wall_ns = own_clock_ns(CLOCK_MONOTONIC) - start.wall_ns;
    uint64_t cpu_ns = own_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start.cpu_ns;
    say("stall\tid=%lu\twall=%lu\tcpu=%lu", last_ended_id, wall_ns, cpu_ns);
}

/* COUNT */
static void time_collections(char **arguments)
{
    for (size_t left = number(arguments[0]); left; left--) {
        struct stopwatch start = start_stopwatch();
        door_collect();
        report_stall(start);
    }
}

/* COUNT BYTES: until so many allocations have had to wait for exactly one cycle. */
static void time_allocations(char **arguments)
{
    size_t bytes = number(arguments[1]);
    for (size_t left = number(arguments[0]); left;) {
        size_t before = ended_count;
        struct stopwatch start = start_stopwatch();
        door_allocate(bytes);
        if (ended_count != before + 1)
            continue;
        report_stall(start);
        left--;
    }
}

const struct step report_steps[] = {
    {"watch", 0, watch},
    {"report", 0, report},
    {"time-collections", 1, time_collections},
    {"time-allocations", 2, time_allocations},
    {0},
};
