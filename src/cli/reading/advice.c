#include "cli/reading/advice.h"

#include "cli/command.h"
#include "cli/reading/names.h"
#include "cli/reading/quantities.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* Fewer are no pattern. */
    SEVERAL = 3,
    MANY = 10,
    /* Less free memory than this is lost to rounding in any heap. */
    LEAST_UNUSABLE_BYTES = 1024 * 1024,
};

/* Shares of the time. Below the first nothing is worth a change; the second is G1's default goal. */
static const double noticeable_share = 0.02;
static const double high_share = 0.10;
/* A program that does little but allocate reaches 40% with a heap that suits it. */
static const double excessive_share = 0.50;
/* A shorter run is mostly its start, while the heap is still finding its size. */
static const double settled_ns = 1e9;

static const char *maximum_flag(enum runtime runtime)
{
    return runtime == RUNTIME_LUCIDGC ? "max-heap" : "-Xmx";
}

static double percent_of_time(const struct figures *figures, double ns)
{
    return 100 * figures_share(figures, ns);
}

static struct tally_row cause(const struct figures *figures, const char *name)
{
    return tally_sum(&figures->causes, (const char *const[]){name, NULL});
}

/* Each rule returns its advice, for the caller to free, or NULL. */

static char *out_of_memory(const struct figures *figures)
{
    uint64_t count = figures->out_of_memory_count;
    if (count == 0)
        return NULL;
    return formatted("the program ran out of memory %" PRIu64 " time%s, asking for up to %s; %s", count,
                     count == 1 ? "" : "s", readable_size((double)figures->largest_refused_bytes).text,
                     figures->maximum_bytes != JFR_ABSENT
                         ? "raise max-heap, or keep less alive"
                         : "check that size, and the limits on the heap and on the process's memory");
}

static char *jvm_out_of_heap(const struct figures *figures)
{
    return figures->agent.heap_incident_count
               ? formatted("the JVM ran out of heap; keep less alive, or raise -Xmx")
               : NULL;
}

static char *jvm_out_of_metaspace(const struct figures *figures)
{
    return figures->agent.metaspace_incident_count
               ? formatted(
                     "the JVM ran out of metaspace; let old class loaders die, or raise -XX:MaxMetaspaceSize")
               : NULL;
}

static char *heap_at_maximum(const struct figures *figures)
{
    const struct time_at_maximum *tight = &figures->at_maximum;
    if (tight->cycle_count < SEVERAL || !(figures_share(figures, tight->pause_ns) >= noticeable_share) ||
        tight->pause_ns < high_share * tight->elapsed_ns)
        return NULL;
    if (figures_share(figures, tight->pause_ns) >= high_share || tight->pause_ns >= tight->elapsed_ns)
        return formatted("the heap is at its maximum and %.0f%% of time goes to collection; raise %s, now %s",
                         percent_of_time(figures, figures->pauses.total_ns), maximum_flag(tight->runtime),
                         readable_size((double)tight->maximum_bytes).text);
    return formatted("for %s the heap is at its maximum, and %.0f%% of that time goes to collection; "
                     "raise %s, now %s",
                     readable_time(tight->elapsed_ns).text, 100 * tight->pause_ns / tight->elapsed_ns,
                     maximum_flag(tight->runtime), readable_size((double)tight->maximum_bytes).text);
}

static char *live_size_growing(const struct figures *figures)
{
    struct point from = figures->growth.from, to = figures->growth.to;
    if (to.bytes <= from.bytes)
        return NULL;
    return formatted("the live size grows steadily, from %s to %s in %s; if it should have levelled off, "
                     "look for a leak",
                     readable_size((double)from.bytes).text, readable_size((double)to.bytes).text,
                     readable_time((double)to.time_ns - (double)from.time_ns).text);
}

static char *last_resort(const struct figures *figures)
{
    static const char *const causes[] = {"aggressive", "percolate-aggressive", "excessive", NULL};
    uint64_t count = tally_sum(&figures->causes, causes).count + figures->forced_full_count;
    if (count < SEVERAL)
        return NULL;
    return formatted("%" PRIu64 " cycles were a last resort, after an ordinary one had freed too little; "
                     "raise %s, or keep less alive",
                     count, maximum_flag(figures->forced_full_count ? RUNTIME_JVM : RUNTIME_LUCIDGC));
}

static char *halted_cycles(const struct figures *figures)
{
    if (figures->outrun_count < SEVERAL)
        return NULL;
    return formatted(
        "%" PRIu64 " concurrent cycles were finished in a pause, because the heap filled up first; "
        "raise max-heap, or %s",
        figures->outrun_count,
        name_is(figures->last_run.policy, "metronome") ? "lower utilization" : "concurrent-threads");
}

static char *allocation_stalls(const struct figures *figures)
{
    uint64_t count = cause(figures, "Allocation Stall").count;
    if (count < SEVERAL)
        return NULL;
    return formatted("%" PRIu64
                     " cycles began with a thread already waiting for memory, and that wait is not "
                     "counted as a pause; raise -Xmx or -XX:ConcGCThreads",
                     count);
}

static char *explicit_collections(const struct figures *figures)
{
    struct tally_row sum = tally_sum(&figures->causes, explicit_causes);
    if (sum.count < MANY || !(figures_share(figures, sum.total_ns) >= noticeable_share) ||
        sum.total_ns < figures->pauses.total_ns / 4)
        return NULL;
    return formatted("%" PRIu64 " of %" PRIu64 " cycles are explicit, and take %.0f%% of the time; %s",
                     sum.count, figures->cycle_count, percent_of_time(figures, sum.total_ns),
                     cause(figures, "System.gc()").count
                         ? "remove the calls of System.gc(), or set -XX:+DisableExplicitGC"
                         : "remove the program's calls that ask for a collection");
}

static char *percolation(const struct figures *figures)
{
    struct tally_row sum = cause(figures, "percolate");
    if (sum.count < MANY || sum.count < figures->cycle_count / 4 ||
        !(figures_share(figures, sum.total_ns) >= high_share))
        return NULL;
    return formatted("%" PRIu64 " of %" PRIu64
                     " cycles are scavenges that became global for want of room in the "
                     "old space, and take %.0f%% of the time; raise %s",
                     sum.count, figures->cycle_count, percent_of_time(figures, sum.total_ns),
                     figures->at_maximum.cycle_count ? "max-heap" : "initial-heap");
}

static char *fragmentation(const struct figures *figures)
{
    int64_t unusable_bytes = figures->unusable_free_bytes;
    if (unusable_bytes < LEAST_UNUSABLE_BYTES || unusable_bytes < figures->free_bytes / 2 ||
        unusable_bytes < figures->total_bytes / 4 || figures->free_bytes < unusable_bytes)
        return NULL;
    return formatted(
        "the heap is fragmented: %s of its %s free is in pieces that do not suit the sizes being "
        "allocated; see which with --tgc, and allow for it in max-heap",
        readable_size((double)unusable_bytes).text, readable_size((double)figures->free_bytes).text);
}

static char *slow_to_stop(const struct figures *figures)
{
    double stop_ns = tally_sum(&figures->phases, (const char *const[]){"stop", NULL}).total_ns;
    if (figures->duration_ns < settled_ns || figures_share(figures, stop_ns) < high_share ||
        stop_ns < figures->pauses.total_ns / 2)
        return NULL;
    return formatted("%.0f%% of the time goes to waiting for threads to stop; look for more running threads "
                     "than processors, or for long stretches without a safepoint",
                     percent_of_time(figures, stop_ns));
}

static char *much_collection(const struct figures *figures)
{
    double explained_ns = figures->at_maximum.pause_ns +
                          tally_sum(&figures->causes, explicit_causes).total_ns +
                          cause(figures, "stress").total_ns;
    if (figures->duration_ns < settled_ns || figures->cycle_count < MANY ||
        figures_share(figures, figures->pauses.total_ns - explained_ns) < excessive_share)
        return NULL;
    return formatted(
        "%.0f%% of time goes to collection, and the heap has room to grow; %s",
        percent_of_time(figures, figures->pauses.total_ns),
        figures->last_run.runtime == RUNTIME_LUCIDGC
            ? "trade memory for time with gc-time-ratio or initial-heap, and raise softmx if it is set"
            : "raise -Xms");
}

void advice_for(const struct figures *figures,
                void (*give)(void *context, const char *topic, const char *text), void *context)
{
    static const struct {
        const char *topic;
        char *(*advise)(const struct figures *figures);
    } rules[] = {
        {"out-of-memory", out_of_memory},
        {"out-of-memory", jvm_out_of_heap},
        {"out-of-metaspace", jvm_out_of_metaspace},
        {"heap-at-maximum", heap_at_maximum},
        {"live-size-growing", live_size_growing},
        {"last-resort", last_resort},
        {"halted-cycles", halted_cycles},
        {"allocation-stalls", allocation_stalls},
        {"explicit-collections", explicit_collections},
        {"percolation", percolation},
        {"fragmentation", fragmentation},
        {"slow-to-stop", slow_to_stop},
        {"much-collection", much_collection},
    };
    for (size_t index = 0; index < sizeof rules / sizeof *rules; index++) {
        char *text = rules[index].advise(figures);
        if (text)
            give(context, rules[index].topic, text);
        free(text);
    }
}
