#include "cli/reading/figures.h"

#include "cli/command.h"
#include "cli/reading/names.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* lucidgc stops up to a sixteenth short of its maximum, and HotSpot leaves out a survivor space. */
    SHORTFALL_DIVISOR = 8,
};

const char *const explicit_causes[] = {"explicit", "explicit-no-compaction", "release", "System.gc()", NULL};

/* Cycles that a larger heap would not have saved. */
static const char *const outside_causes[] = {"stress",
                                             "dump",
                                             "idle",
                                             "checkpoint",
                                             "Diagnostic Command",
                                             "Heap Inspection Initiated GC",
                                             "Heap Dump Initiated GC",
                                             "JvmtiEnv ForceGarbageCollection",
                                             "G1 Periodic Collection",
                                             "Metadata GC Threshold",
                                             "Timer",
                                             "Proactive",
                                             "Warmup",
                                             NULL};

struct figures_gatherer {
    struct figures *figures;
    struct cycles *cycles;
    const struct recorded_run *run;
    /* Of the current run. */
    bool has_pause_events;
    int64_t previous_end_ns;
    struct series after_any, after_whole_heap;
    /* Where the run before ended, on the time axis of the figures' series. */
    int64_t axis_end_ns;
};

static int64_t larger(int64_t first, int64_t second)
{
    return first > second ? first : second;
}

static int64_t on_axis(const struct figures_gatherer *gatherer, int64_t time_ns)
{
    if (gatherer->run->number == 1)
        return time_ns;
    int64_t axis_ns = gatherer->axis_end_ns + (time_ns - gatherer->run->start_ns);
    return axis_ns < JFR_LONGEST_NS ? axis_ns : JFR_LONGEST_NS;
}

static void note_heap(struct figures_gatherer *gatherer, const struct recorded_cycle *cycle)
{
    struct figures *figures = gatherer->figures;
    figures->peak_used_bytes =
        larger(figures->peak_used_bytes, larger(cycle->before.used_bytes, cycle->after.used_bytes));
    figures->peak_total_bytes =
        larger(figures->peak_total_bytes, larger(cycle->before.total_bytes, cycle->after.total_bytes));
    if (cycle->after.used_bytes == JFR_ABSENT)
        return;
    figures->total_bytes = cycle->after.total_bytes;
    figures->maximum_bytes = cycle->after.maximum_bytes;
    if (cycle->is_abandoned || name_is(cycle->collector, "epsilon"))
        return;
    struct point sample = {on_axis(gatherer, cycle->after.time_ns), cycle->after.used_bytes};
    series_add(&figures->after_any, sample);
    series_add(&gatherer->after_any, sample);
    if (!cycle->is_young) {
        series_add(&figures->after_whole_heap, sample);
        series_add(&gatherer->after_whole_heap, sample);
    }
}

static bool is_at_maximum(const struct recorded_cycle *cycle)
{
    int64_t maximum_bytes = cycle->after.maximum_bytes;
    return maximum_bytes != JFR_ABSENT &&
           (cycle->is_out_of_room || larger(cycle->before.total_bytes, cycle->after.total_bytes) >=
                                         maximum_bytes - maximum_bytes / SHORTFALL_DIVISOR);
}

static void note_pressure(struct figures_gatherer *gatherer, const struct recorded_cycle *cycle)
{
    int64_t since_ns = larger(gatherer->previous_end_ns, gatherer->run->start_ns);
    gatherer->previous_end_ns = larger(since_ns, cycle->end_ns);
    if (name_is_among(cycle->cause, explicit_causes) || name_is_among(cycle->cause, outside_causes))
        return;
    gatherer->figures->forced_full_count += name_is(cycle->collector, "G1Full");
    if (!is_at_maximum(cycle))
        return;
    struct time_at_maximum *at_maximum = &gatherer->figures->at_maximum;
    at_maximum->cycle_count++;
    at_maximum->pause_ns += (double)larger(cycle->pause_ns, 0);
    at_maximum->elapsed_ns += (double)(gatherer->previous_end_ns - since_ns);
    at_maximum->maximum_bytes = cycle->after.maximum_bytes;
    at_maximum->runtime = gatherer->run->runtime;
}

static void on_cycle(void *context, const struct recorded_cycle *cycle)
{
    struct figures_gatherer *gatherer = context;
    struct figures *figures = gatherer->figures;
    figures->cycle_count++;
    tally_add(&figures->collectors, cycle->collector, cycle->pause_ns, cycle->longest_pause_ns);
    tally_add(&figures->causes, cycle->cause, cycle->pause_ns, cycle->longest_pause_ns);
    /* A JVM's settings can turn the pauses' own events off. */
    if (!gatherer->has_pause_events && cycle->pause_ns > 0)
        distribution_add(&figures->pauses, cycle->pause_ns);
    allocation_add(&figures->allocation, cycle);
    note_heap(gatherer, cycle);
    note_pressure(gatherer, cycle);
}

static void on_pause(void *context, const struct jfr_event *event)
{
    struct figures_gatherer *gatherer = context;
    gatherer->has_pause_events = true;
    distribution_add(&gatherer->figures->pauses, event->end_ns - event->start_ns);
}

static void add_phase(struct tally *tally, const struct jfr_event *event)
{
    int64_t duration_ns = event->end_ns - event->start_ns;
    tally_add(tally, name_of(jfr_field(event->fields, "name")), duration_ns, duration_ns);
}

static void on_phase(void *context, const struct jfr_event *event)
{
    add_phase(&((struct figures_gatherer *)context)->figures->phases, event);
}

static void on_concurrent_phase(void *context, const struct jfr_event *event)
{
    add_phase(&((struct figures_gatherer *)context)->figures->concurrent_phases, event);
}

static void on_out_of_memory(void *context, const struct jfr_event *event)
{
    struct figures *figures = ((struct figures_gatherer *)context)->figures;
    figures->out_of_memory_count++;
    /* A request for a negative size is one for more than half the address space. */
    int64_t bytes = jfr_integer(jfr_field(event->fields, "size"));
    figures->largest_refused_bytes = larger(figures->largest_refused_bytes, bytes < 0 ? INT64_MAX : bytes);
}

static void on_halt(void *context, const struct jfr_event *event)
{
    ((struct figures_gatherer *)context)->figures->outrun_count +=
        name_is(name_of(jfr_field(event->fields, "reason")), "heap full");
}

static void on_fragmentation(void *context, const struct jfr_event *event)
{
    struct figures *figures = ((struct figures_gatherer *)context)->figures;
    /* Just before a cycle, what is left is what could not be used, however healthy the heap. */
    if (name_is(name_of(jfr_field(event->fields, "when")), "Before GC"))
        return;
    figures->free_bytes = event_amount(event->fields, "initialFree");
    figures->unusable_free_bytes = event_amount(event->fields, "remainingFree");
}

static void on_run_end(void *context)
{
    struct figures_gatherer *gatherer = context;
    struct figures *figures = gatherer->figures;
    const struct recorded_run *run = gatherer->run;
    if (run->number == 1)
        figures->start_epoch_ns = run->origin_epoch_ns + run->start_ns;
    figures->last_run = *run;
    figures->duration_ns += (double)(run->end_ns - run->start_ns);
    allocation_end_run(&figures->allocation);
    struct growth growth = growth_of(&gatherer->after_any, &gatherer->after_whole_heap);
    if (growth.to.bytes - growth.from.bytes > figures->growth.to.bytes - figures->growth.from.bytes)
        figures->growth = growth;

    series_clear(&gatherer->after_any);
    series_clear(&gatherer->after_whole_heap);
    gatherer->has_pause_events = false;
    gatherer->previous_end_ns = JFR_ABSENT;
    gatherer->axis_end_ns = on_axis(gatherer, run->end_ns);
}

struct figures_gatherer *figures_listen(struct recording *recording)
{
    static const struct event_handler handlers[] = {
        {"jdk.GCPhasePause", on_pause},
        {"jdk.GCPhasePauseLevel1", on_phase},
        {"jdk.GCPhaseConcurrent", on_concurrent_phase},
        {"lucidgc.CycleHalted", on_halt},
        {"lucidgc.OutOfMemory", on_out_of_memory},
        {"lucidgc.FragmentationEstimate", on_fragmentation},
        {0},
    };
    struct figures *figures = allocated(1, sizeof *figures);
    agent_log_listen(recording, &figures->agent);
    alerts_listen(recording, &figures->census_alerts);
    figures->peak_used_bytes = figures->peak_total_bytes = figures->total_bytes = JFR_ABSENT;
    figures->maximum_bytes = figures->free_bytes = figures->unusable_free_bytes = JFR_ABSENT;
    struct figures_gatherer *gatherer = allocated(1, sizeof *gatherer);
    gatherer->figures = figures;
    gatherer->run = recording_run(recording);
    gatherer->previous_end_ns = JFR_ABSENT;
    gatherer->cycles = cycles_listen(recording, on_cycle, gatherer);
    recording_listen(recording, handlers, on_run_end, gatherer);
    return gatherer;
}

struct figures *figures_finish(struct figures_gatherer *gatherer)
{
    struct figures *figures = gatherer->figures;
    cycles_finish(gatherer->cycles);
    free(gatherer);
    tally_sort(&figures->collectors);
    tally_sort(&figures->causes);
    tally_sort(&figures->phases);
    tally_sort(&figures->concurrent_phases);
    return figures;
}

struct figures *figures_gather(const char *path)
{
    struct recording *recording = recording_open(path);
    struct figures_gatherer *gatherer = figures_listen(recording);
    recording_read(recording);
    return figures_finish(gatherer);
}

void figures_free(struct figures *figures)
{
    distribution_free(&figures->pauses);
    free(figures);
}

double figures_share(const struct figures *figures, double ns)
{
    if (figures->duration_ns <= 0)
        return NAN;
    return ns < figures->duration_ns ? ns / figures->duration_ns : 1;
}

const struct series *figures_live(const struct figures *figures)
{
    return figures->after_whole_heap.count > 0 ? &figures->after_whole_heap : &figures->after_any;
}
