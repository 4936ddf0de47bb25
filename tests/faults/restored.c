/* Usage: restored LIMIT_FILE LIVE_MEGABYTES STAGE...
 * A stage is "PROCESSORS LIMIT_BYTES OPTIONS". Between two lie a checkpoint and a restore, during which the
 * machine changes. Each prints a line of JSON with the most that it saw of threads and memory. */
#include "graph.h"

#include <glob.h>
#include <lucidgc/lucidgc.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NODES = 16,
    NODE_BYTES = 248,
    LOOKS = 32,
    MOST_POOLS = 8
};

static int processors;

/* The collector gets this one instead of libc's, so the machine may have any number. */
int sched_getaffinity(pid_t process, size_t bytes, cpu_set_t *set)
{
    (void)process;
    CPU_ZERO_S(bytes, set);
    for (int i = 0; i < processors; i++)
        CPU_SET_S(i, bytes, set);
    return 0;
}

/* Returns the stage's options. */
static const char *change_machine(const char *limit_path, char *stage)
{
    processors = (int)strtol(stage, &stage, 10);
    FILE *file = fopen(limit_path, "we");
    expect(file && fprintf(file, "%lu\n", strtoul(stage, &stage, 10)) > 0 && fclose(file) == 0,
           "the limit can be written");
    return stage;
}

static size_t threads_named(const char *name)
{
    glob_t paths;
    size_t count = 0;
    expect(glob("/proc/self/task/*/comm", 0, NULL, &paths) == 0, "the threads can be listed");
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        char line[32];
        FILE *file = fopen(paths.gl_pathv[i], "re");
        if (!file)
            continue;
        count += fgets(line, sizeof line, file) && strncmp(line, name, strlen(name)) == 0;
        (void)fclose(file);
    }
    globfree(&paths);
    return count;
}

static size_t nursery_bytes(void)
{
    lgc_pool pools[MOST_POOLS];
    size_t bytes = 0;
    for (size_t i = lgc_get_pools(pools, MOST_POOLS, sizeof *pools); i--;)
        if (strstr(pools[i].name, "nursery") || strstr(pools[i].name, "eden") ||
            strstr(pools[i].name, "survivor"))
            bytes += pools[i].now.total_bytes;
    return bytes;
}

static void raise_to(size_t *most, size_t value)
{
    *most = value > *most ? value : *most;
}

static void run_stage(struct graph *graph)
{
    size_t markers = 0, background = 0, heap_bytes = 0, young_bytes = 0;
    for (int look = 0; look < LOOKS; look++) {
        lgc_heap heap;
        lgc_get_heap(&heap, sizeof heap);
        raise_to(&heap_bytes, heap.usage.total_bytes);
        raise_to(&young_bytes, nursery_bytes());
        raise_to(&markers, threads_named("lucidgc-marker"));
        raise_to(&background, threads_named("lucidgc-concur"));
        graph_renew(graph, graph->lists / 8);
        /* Markers start for a cycle in one pause, which not every policy has by itself. */
        if (look == LOOKS - 2)
            lgc_collect(LGC_CAUSE_EXPLICIT);
    }
    graph_verify(graph);
    lgc_config config;
    lgc_get_config(&config, sizeof config);
    printf(
        "{\"markers\": %zu, \"background\": %zu, \"heap\": %zu, \"nursery\": %zu, \"announced-markers\": %u, "
        "\"concurrent-threads\": %lu, \"max-heap\": %lu, \"max-nursery\": %lu}\n",
        markers, background, heap_bytes, young_bytes, door_marker_count(), config.concurrent_threads.number,
        config.max_heap.number, config.max_nursery.number);
}

int main(int count, char **arguments)
{
    expect(count > 3, "there is a stage");
    change_machine(arguments[1], arguments[3]);
    door_start();
    struct graph graph;
    graph_begin(&graph, strtoul(arguments[2], NULL, 10) * MIB / NODE_BYTES / NODES, NODES, NODE_BYTES);
    run_stage(&graph);
    for (int stage = 4; stage < count; stage++) {
        expect(lgc_checkpoint(NULL), "there can be a checkpoint");
        /* A program may run on meanwhile, and start the threads that a checkpoint allows. */
        graph_renew(&graph, graph.lists);
        expect(lgc_restore(change_machine(arguments[1], arguments[stage]), NULL), "the restore succeeds");
        run_stage(&graph);
    }
    graph_end(&graph);
    expect(!refusals, "every allocation succeeds");
    return 0;
}
