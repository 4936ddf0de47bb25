/* Requests at a fixed rate beside a large, shuffled graph, and the gaps that the program sees meanwhile. */
#include "account.h"
#include "latency/gaps.h"
#include "latency/graph.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_LIVE_MB = 1000,
    /* Below the first, the heap is too small to start. The second keeps every product from overflowing. */
    MIN_LIVE_MB = 4,
    MAX_LIVE_MB = 100 * 1000,
    MAX_VOLUME = 1000,
    HEAP_MULTIPLE = 3,
    /* A volume is what the requests allocate, in live sizes. The usual one fills the free heap three times.
     * A run that has seen too few global cycles by then goes on, but a generational policy may need minutes.
     */
    USUAL_VOLUME = 7,
    EXTENDED_VOLUME = 9,
    WANTED_GLOBAL_CYCLES = 3,
    REQUEST_BYTES = REQUEST_NODE_COUNT * NODE_BYTES,
};

struct settings {
    size_t live_bytes;
    size_t least_requests;
    size_t most_requests;
    size_t heap_limit_bytes; /* 0 leaves it to the environment */
};

static bool options_mention(const char *text)
{
    const char *options = getenv("LUCIDGC_OPTIONS");
    return options && strstr(options, text);
}

static bool parse_settings(int argument_count, char **arguments, struct settings *settings)
{
    double live_mb = DEFAULT_LIVE_MB;
    double volume = USUAL_VOLUME;
    if (argument_count > 3 ||
        (argument_count > 1 && !parse_number(arguments[1], MIN_LIVE_MB, MAX_LIVE_MB, &live_mb)) ||
        (argument_count > 2 && !parse_number(arguments[2], 0.1, MAX_VOLUME, &volume)))
        return false;
    bool is_control = options_mention("policy=nogc");
    double most_volume = argument_count > 2 || is_control ? volume : EXTENDED_VOLUME;
    /* The control keeps everything, in cells of up to 48 bytes, and the array that the graph is built from.
     */
    double heap_multiple = is_control ? HEAP_MULTIPLE + 1.25 * volume : HEAP_MULTIPLE;
    double live_bytes = live_mb * 1e6;
    size_t heap_limit_bytes = (size_t)(heap_multiple * live_bytes) / HEAP_STEP_BYTES * HEAP_STEP_BYTES;
    *settings = (struct settings){
        .live_bytes = (size_t)live_bytes,
        .least_requests = (size_t)(volume * live_bytes / REQUEST_BYTES),
        .most_requests = (size_t)(most_volume * live_bytes / REQUEST_BYTES),
        .heap_limit_bytes =
            options_mention("max-heap") || getenv("GC_MAXIMUM_HEAP_SIZE") ? 0 : heap_limit_bytes,
    };
    return true;
}

/* Requests are due by the clock, so those that a pause has held up follow it without a wait. */
static void serve(struct mutator mutator, struct graph *graph, struct gaps *gaps,
                  const struct settings *settings)
{
    gaps_start(gaps, settings->most_requests);
    for (size_t request = 0; request < settings->most_requests; request++) {
        if (request >= settings->least_requests && account_global_cycles() >= WANTED_GLOBAL_CYCLES)
            break;
        gaps_wait_until(gaps, gaps->start_ns + request * REQUEST_INTERVAL_NS);
        graph_serve_request(mutator, graph);
        gaps_end_request(gaps);
    }
}

static void report(struct gaps *gaps, const struct settings *settings)
{
    double seconds = (double)(gaps->now_ns - gaps->start_ns) / 1e9;
    double busy_seconds = seconds - (double)gaps->idle_ns / 1e9;
    double allocated_mb = (double)gaps->request_count * REQUEST_BYTES / 1e6;
    double peak_resident_mb = (double)harness_status_bytes("VmHWM") / 1e6;
    struct gap_summary summary = gaps_finish(gaps);
    printf("live_mb=%.0f heap_mb=%.0f peak_resident_mb=%.0f global_cycles=%zu\n",
           (double)settings->live_bytes / 1e6, (double)allocator_heap_bytes() / 1e6, peak_resident_mb,
           account_global_cycles());
    printf("seconds=%.2f allocated_mb=%.0f mb_per_second=%.1f mb_per_busy_second=%.1f\n", seconds,
           allocated_mb, allocated_mb / seconds, allocated_mb / busy_seconds);
    account_print();
    printf("gap_999_ms=%.3f least_share_percent=%.1f\n", (double)summary.percentile_999_ns / 1e6,
           100 * summary.least_share);
    printf("%.3f\n", (double)summary.longest_ns / 1e6);
}

int main(int argument_count, char **arguments)
{
    struct settings settings;
    if (!parse_settings(argument_count, arguments, &settings)) {
        fprintf(stderr,
                "usage: %s [LIVE_MB [VOLUME]]\n"
                "The live size is %d to %d MB, by default %d. The requests allocate VOLUME times as much, "
                "0.1 to %d.\n"
                "By default that is %d, and up to %d until %d global cycles have ended.\n",
                program_invocation_short_name, MIN_LIVE_MB, MAX_LIVE_MB, DEFAULT_LIVE_MB, MAX_VOLUME,
                USUAL_VOLUME, EXTENDED_VOLUME, WANTED_GLOBAL_CYCLES);
        return EXIT_USAGE;
    }
    if (!allocator_start(settings.heap_limit_bytes))
        harness_fail("the collector cannot start; check its options, or try a smaller live size");

    struct mutator mutator = harness_attach();
    struct graph graph;
    graph_build(mutator, &graph, settings.live_bytes);
    account_start();
    struct gaps gaps;
    serve(mutator, &graph, &gaps, &settings);
    graph_verify(&graph);
    graph_drop(mutator, &graph);
    allocator_detach(mutator);
    report(&gaps, &settings);
    return EXIT_SUCCESS;
}
