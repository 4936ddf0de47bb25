/* Threads cause events, while others add hooks, read figures and change the recorder's files. */
#include "precise/test.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    THREADS = 3,
    ROUNDS = 12,
    ROUND_BYTES = 128 * 1024,
    LIST_PAIRS = 2000,
};

static atomic_bool has_ended;

static void cause_events(void *unused)
{
    (void)unused;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t start_ns = lgc_now_ns();
        make_garbage(ROUND_BYTES);
        if (round % 4)
            lgc_collect_local();
        else
            collect();
        lgc_mark_span("round", NULL, start_ns);
    }
}

/* The observer is not attached, so it also runs during pauses. */
static void run_beside(void *(*observe)(void *))
{
    struct pair **list = keep_list(LIST_PAIRS);
    pthread_t observer, threads[THREADS];
    assert_int_equal(pthread_create(&observer, NULL, observe, NULL), 0);
    for (int i = 0; i < THREADS; i++)
        threads[i] = spawn(cause_events, NULL);
    for (int i = 0; i < THREADS; i++)
        join(threads[i]);
    atomic_store(&has_ended, true);
    join(observer);
    assert_list(*list, LIST_PAIRS);
}

/* One hook runs at a time, so a plain variable will do. */
static void count(const lgc_event *event, void *counter)
{
    (void)event;
    ++*(uint64_t *)counter;
}

static void *change_hooks_and_read(void *unused)
{
    (void)unused;
    uint64_t cycles = 0;
    do {
        uint64_t *events = calloc(1, sizeof *events);
        lgc_hook *hook = lgc_hook_add(LGC_ALL_EVENTS, count, events);
        assert_non_null(hook);
        assert_at_least(statistics_now().cycles, cycles);
        cycles = statistics_now().cycles;
        lgc_heap heap = heap_now();
        assert_true(heap.collects);
        lgc_pool pools[8];
        assert_at_least(lgc_get_pools(pools, sizeof pools / sizeof *pools, sizeof *pools), 1);
        sched_yield();
        lgc_hook_remove(hook);
        free(events);
    } while (!atomic_load(&has_ended));
    return NULL;
}

COLD_TEST(a_hook_hears_each_cycle_once_while_others_come_and_go)
{
    start_runtime("gc-threads=2,census,sites,sample-interval=16k");
    uint64_t ends = 0;
    assert_non_null(lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_CYCLE_END), count, &ends));
    run_beside(change_hooks_and_read);
    assert_at_least(ends, ROUNDS);
    assert_int_equal(ends, statistics_now().cycles);
}

static char folder[] = "/tmp/lucidgc-races-XXXXXX";

struct path {
    char text[sizeof folder + sizeof "/output-0"];
};

static struct path path_of(lgc_output output)
{
    struct path path;
    (void)snprintf(path.text, sizeof path.text, "%s/output-%c", folder, '0' + output);
    return path;
}

static void *restart_outputs(void *unused)
{
    (void)unused;
    for (int round = 0; round < ROUNDS && !atomic_load(&has_ended); round++) {
        lgc_output output = round % 2 ? LGC_OUTPUT_JFR : LGC_OUTPUT_TGC;
        assert_true(lgc_stop_output(output, NULL));
        assert_true(lgc_start_output(output, path_of(output).text, NULL));
        lgc_mark("restart", path_of(output).text);
        usleep(1000);
    }
    return NULL;
}

static size_t lines_with(const char *path, const char *text)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    size_t lines = 0;
    for (char line[1024]; fgets(line, sizeof line, file);)
        lines += strstr(line, text) != NULL;
    (void)fclose(file);
    return lines;
}

COLD_TEST(one_file_has_each_cycle_once_while_others_are_restarted)
{
    start_runtime("gc-threads=2,census,sites,sample-interval=16k");
    assert_non_null(mkdtemp(folder));
    for (lgc_output output = LGC_OUTPUT_JFR; output <= LGC_OUTPUT_PPROF; output++)
        assert_true(lgc_start_output(output, path_of(output).text, NULL));
    run_beside(restart_outputs);
    for (lgc_output output = LGC_OUTPUT_JFR; output <= LGC_OUTPUT_PPROF; output++)
        assert_true(lgc_stop_output(output, NULL));
    size_t ends = lines_with(path_of(LGC_OUTPUT_VERBOSE_GC).text, "<cycle-end ");
    for (lgc_output output = LGC_OUTPUT_JFR; output <= LGC_OUTPUT_PPROF; output++)
        assert_int_equal(unlink(path_of(output).text), 0);
    rmdir(folder);
    assert_at_least(ends, ROUNDS);
    assert_int_equal(ends, statistics_now().cycles);
}
