#include "harness.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Far beyond any useful run; they keep the heap size from overflowing. */
    MAX_THREADS = 256,
    MAX_HEAP_MULTIPLE = 100,
    DEFAULT_HEAP_MULTIPLE = 3,
};

struct settings {
    double heap_multiple;
    unsigned thread_count;
};

/* Its thread alone writes the result, which is read after the join. */
struct job {
    const struct benchmark *benchmark;
    struct worker worker;
    pthread_t thread;
    struct result result;
};

void harness_fail(const char *reason)
{
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, reason);
    _Exit(EXIT_FAILURE);
}

bool parse_number(const char *text, double least, double most, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return *end == '\0' && *number >= least && *number <= most;
}

size_t harness_status_bytes(const char *key)
{
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        harness_fail("cannot read /proc/self/status");
    size_t kilobytes = 0;
    char line[256];
    while (fgets(line, sizeof line, status))
        if (strncmp(line, key, strlen(key)) == 0)
            kilobytes = strtoul(line + strlen(key) + 1, NULL, 10);
    fclose(status);
    return kilobytes * 1024;
}

static bool parse_settings(int argument_count, char **arguments, struct settings *settings)
{
    if (argument_count > 3)
        return false;
    char *multiple_end = "";
    char *threads_end = "";
    double heap_multiple = argument_count > 1 ? strtod(arguments[1], &multiple_end) : DEFAULT_HEAP_MULTIPLE;
    long thread_count = argument_count > 2 ? strtol(arguments[2], &threads_end, 10) : 1;
    *settings = (struct settings){.heap_multiple = heap_multiple, .thread_count = (unsigned)thread_count};
    return *multiple_end == '\0' && heap_multiple >= 1 && heap_multiple <= MAX_HEAP_MULTIPLE &&
           *threads_end == '\0' && thread_count >= 1 && thread_count <= MAX_THREADS;
}

struct mutator harness_attach(void)
{
    struct mutator mutator;
    if (!allocator_attach(&mutator))
        harness_fail("cannot attach a thread");
    return mutator;
}

void harness_define(struct mutator mutator, const struct layout *layouts, unsigned layout_count)
{
    for (unsigned type = 0; type < layout_count; type++)
        if (!allocator_define(mutator, type, &layouts[type]))
            harness_fail("cannot define a type");
}

static void describe(const struct benchmark *benchmark)
{
    struct mutator mutator = harness_attach();
    harness_define(mutator, benchmark->layouts, benchmark->layout_count);
    if (benchmark->globals && !allocator_add_globals(mutator, benchmark->globals, benchmark->globals_bytes))
        harness_fail("cannot add the global roots");
    allocator_detach(mutator);
}

static void *run_job(void *argument)
{
    struct job *job = argument;
    struct mutator mutator = harness_attach();
    job->result = job->benchmark->work(mutator, &job->worker);
    allocator_detach(mutator);
    return NULL;
}

static uint64_t finish(const struct benchmark *benchmark)
{
    struct mutator mutator = harness_attach();
    uint64_t checksum = benchmark->finish();
    allocator_detach(mutator);
    return checksum;
}

/* The main thread takes the first job, so that a run with one thread is a single-threaded program. */
static struct result run_jobs(const struct benchmark *benchmark, unsigned thread_count,
                              size_t heap_share_bytes)
{
    static struct job jobs[MAX_THREADS];
    for (unsigned index = 0; index < thread_count; index++) {
        struct job *job = &jobs[index];
        *job = (struct job){.benchmark = benchmark, .worker = {index, heap_share_bytes}};
        if (index > 0 && allocator_create_thread(&job->thread, run_job, job) != 0)
            harness_fail("cannot start a thread");
    }
    run_job(&jobs[0]);

    struct result total = {0};
    for (unsigned index = 0; index < thread_count; index++) {
        if (index > 0 && allocator_join_thread(jobs[index].thread) != 0)
            harness_fail("cannot join a thread");
        total.checksum += jobs[index].result.checksum;
        total.expected_checksum += jobs[index].result.expected_checksum;
    }
    return total;
}

int harness_run(const struct benchmark *benchmark, int argument_count, char **arguments)
{
    struct settings settings;
    if (!parse_settings(argument_count, arguments, &settings)) {
        fprintf(stderr,
                "usage: %s [HEAP_MULTIPLE [THREADS]]\n"
                "The multiple is 1 to %d, by default %d. The threads are 1, the default, to %d.\n",
                program_invocation_short_name, MAX_HEAP_MULTIPLE, DEFAULT_HEAP_MULTIPLE, MAX_THREADS);
        return EXIT_USAGE;
    }

    size_t heap_share_bytes = (size_t)(settings.heap_multiple * (double)benchmark->live_bytes);
    heap_share_bytes -= heap_share_bytes % HEAP_STEP_BYTES;
    size_t heap_limit_bytes = heap_share_bytes * settings.thread_count;
    if (!allocator_start(heap_limit_bytes))
        harness_fail("the collector cannot provide the heap; try a smaller multiple or fewer threads");

    describe(benchmark);
    struct result result = run_jobs(benchmark, settings.thread_count, heap_share_bytes);
    if (benchmark->finish)
        result.checksum += finish(benchmark);
    if (result.checksum != result.expected_checksum)
        harness_fail("the checksum is wrong");

    printf("checksum=%" PRIu64 " heap_limit_bytes=%zu heap_bytes=%zu collections=%zu\n", result.checksum,
           heap_limit_bytes, allocator_heap_bytes(), allocator_collection_count());
    return EXIT_SUCCESS;
}
