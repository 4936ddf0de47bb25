#include "harness.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* Far beyond any useful run; they keep the heap size from overflowing. */
    MAX_THREADS = 256,
    MAX_HEAP_MULTIPLE = 100,
    /* Boehm grows by whole pages and refuses a step past the maximum. No page size in use is larger. */
    HEAP_STEP_BYTES = 64 * 1024,
    EXIT_USAGE = 2,
};

struct settings {
    double heap_multiple;
    unsigned thread_count;
};

/* Its thread alone writes the checksum, which is read after the join. */
struct job {
    const struct benchmark *benchmark;
    struct worker worker;
    pthread_t thread;
    uint64_t checksum;
};

void harness_fail(const char *reason)
{
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, reason);
    _Exit(EXIT_FAILURE);
}

static bool parse_settings(int argument_count, char **arguments, struct settings *settings)
{
    if (argument_count != 3)
        return false;
    char *multiple_end = NULL;
    char *threads_end = NULL;
    double heap_multiple = strtod(arguments[1], &multiple_end);
    long thread_count = strtol(arguments[2], &threads_end, 10);
    *settings = (struct settings){.heap_multiple = heap_multiple, .thread_count = (unsigned)thread_count};
    return *multiple_end == '\0' && heap_multiple >= 1 && heap_multiple <= MAX_HEAP_MULTIPLE &&
           *threads_end == '\0' && thread_count >= 1 && thread_count <= MAX_THREADS;
}

static void *run_job(void *argument)
{
    struct job *job = argument;
    job->checksum = job->benchmark->work(&job->worker);
    return NULL;
}

/* The main thread takes the first job, so that a run with one thread is a single-threaded program. */
static uint64_t run_jobs(const struct benchmark *benchmark, unsigned thread_count, size_t heap_share_bytes)
{
    static struct job jobs[MAX_THREADS];
    for (unsigned index = 0; index < thread_count; index++) {
        struct job *job = &jobs[index];
        *job = (struct job){.benchmark = benchmark, .worker = {index, heap_share_bytes}};
        if (index > 0 && allocator_create_thread(&job->thread, run_job, job) != 0)
            harness_fail("cannot start a thread");
    }
    run_job(&jobs[0]);

    uint64_t checksum = 0;
    for (unsigned index = 0; index < thread_count; index++) {
        if (index > 0 && allocator_join_thread(jobs[index].thread) != 0)
            harness_fail("cannot join a thread");
        checksum += jobs[index].checksum;
    }
    return checksum;
}

int harness_run(const struct benchmark *benchmark, int argument_count, char **arguments)
{
    struct settings settings;
    if (!parse_settings(argument_count, arguments, &settings)) {
        fprintf(stderr,
                "usage: %s HEAP_MULTIPLE THREADS\nThe multiple is 1 to %d, the threads are 1 to %d.\n",
                program_invocation_short_name, MAX_HEAP_MULTIPLE, MAX_THREADS);
        return EXIT_USAGE;
    }

    size_t heap_share_bytes = (size_t)(settings.heap_multiple * (double)benchmark->live_bytes);
    heap_share_bytes -= heap_share_bytes % HEAP_STEP_BYTES;
    size_t heap_limit_bytes = heap_share_bytes * settings.thread_count;
    if (!allocator_start(heap_limit_bytes))
        harness_fail("the collector cannot provide the heap; try a smaller multiple or fewer threads");

    uint64_t checksum = run_jobs(benchmark, settings.thread_count, heap_share_bytes);
    if (benchmark->finish)
        checksum += benchmark->finish();

    printf("checksum=%" PRIu64 " heap_limit_bytes=%zu heap_bytes=%zu collections=%zu\n", checksum,
           heap_limit_bytes, allocator_heap_bytes(), allocator_collection_count());
    return EXIT_SUCCESS;
}
