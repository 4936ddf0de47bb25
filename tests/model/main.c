/* Mutates random object graphs in rounds, and after each compares the heap with the model.
 *
 *   model_test [NAME=NUMBER...]      the names are in the table below
 *
 * With one thread, a seed always gives the same sequence of calls. With more, each thread's sequence is fixed
 * and only their interleaving varies. */
#include "model/audit.h"
#include "support/assertions.h"
#include "support/finalization.h"
#include "support/library.h"
#include "support/process.h"

#include <stdio.h>
#include <stdlib.h>

/* A stale word may keep some garbage, but not a tenth of all that has died. */
enum {
    RECLAIMED_PERCENT = 90,
    MAX_THREADS = 256
};

static size_t seed = 1;
static size_t threads = 1;
static size_t rounds = 5;
static size_t steps = 20000;
static size_t roots = 256;
static size_t interior_pointers = 1;
static size_t free_typed_arrays = 1;
static size_t swaps;
static size_t revives;
static size_t collects = 1;
static size_t min_live_mib;
static size_t min_collections;

static const struct {
    const char *name;
    size_t *value;
} parameters[] = {
    {"seed", &seed},
    {"threads", &threads},
    {"rounds", &rounds},
    {"steps", &steps}, /* For each thread and round. */
    {"roots", &roots}, /* For each thread. The live size grows with it. */
    {"interior-pointers", &interior_pointers},
    {"free-typed-arrays", &free_typed_arrays},
    {"swaps", &swaps},               /* Of two references, for each step. */
    {"revives", &revives},           /* 1: also make weak references strong. */
    {"collects", &collects},         /* 0: expect that nothing is ever reclaimed. */
    {"min-live-mib", &min_live_mib}, /* These two check that a run was as hard as it was meant to be. */
    {"min-collections", &min_collections},
};

static void *mutate(void *graph)
{
    graph_mutate(graph, steps);
    return NULL;
}

static void mutate_all(struct graph *graphs)
{
    pthread_t others[MAX_THREADS] = {0};
    for (size_t i = 1; i < threads; i++)
        assert_int_equal(GC_pthread_create(&others[i], NULL, mutate, &graphs[i]), 0);
    mutate(&graphs[0]);
    for (size_t i = 1; i < threads; i++)
        assert_int_equal(GC_pthread_join(others[i], NULL), 0);
}

static void assert_settled(struct tally tally)
{
    assert_at_least(tally.due, 1);
    if (collects)
        assert_at_least(tally.done * 100, tally.due * RECLAIMED_PERCENT);
    else
        assert_int_equal(tally.done, 0);
}

static struct audit play_round(struct graph *graphs)
{
    mutate_all(graphs);
    for (size_t i = 0; i < threads; i++)
        free_abandoned_objects(&graphs[i]);
    collect_and_finalize();
    collect_and_finalize(); /* Long links outlast finalization by a cycle. */

    struct audit audit = {0};
    for (size_t i = 0; i < threads; i++)
        audit_graph(&graphs[i], &audit);
    print_message("%zu objects and %zu KiB live; of the dead, %zu/%zu short links, %zu/%zu long links, "
                  "%zu/%zu finalizers\n",
                  audit.live_objects, audit.live_bytes / KIB, audit.short_links.done, audit.short_links.due,
                  audit.long_links.done, audit.long_links.due, audit.finalizers.done, audit.finalizers.due);
    assert_settled(audit.short_links);
    assert_settled(audit.long_links);
    assert_settled(audit.finalizers);
    return audit;
}

static void the_heap_agrees_with_the_model(void **state)
{
    (void)state;
    assert_in_range(threads, 1, MAX_THREADS);
    GC_set_all_interior_pointers(interior_pointers != 0);
    GC_set_finalize_on_demand(1);
    GC_init();
    nodes_prepare();
    struct graph *graphs = unscanned_memory(threads * sizeof *graphs);
    for (size_t i = 0; i < threads; i++) {
        graph_create(&graphs[i], seed * MAX_THREADS + i, roots, rounds * steps);
        graphs[i].spares_typed_arrays = !free_typed_arrays;
        graphs[i].swaps_per_step = swaps;
        graphs[i].revives = revives != 0;
    }

    struct audit audit = {0};
    for (size_t round = 0; round < rounds; round++)
        audit = play_round(graphs);
    assert_at_least(audit.live_bytes, min_live_mib * MIB);
    assert_at_least(GC_get_gc_no(), min_collections);
}

static bool set_parameter(const char *argument)
{
    for (size_t i = 0; i < COUNT_OF(parameters); i++) {
        size_t length = strlen(parameters[i].name);
        if (strncmp(argument, parameters[i].name, length) == 0 && argument[length] == '=') {
            char *end = NULL;
            *parameters[i].value = strtoul(argument + length + 1, &end, 10);
            return end != argument + length + 1 && *end == '\0';
        }
    }
    return false;
}

int main(int argc, char **argv)
{
    require_tested_library();
    for (int i = 1; i < argc; i++) {
        if (!set_parameter(argv[i])) {
            fprintf(stderr, "%s is not NAME=NUMBER with a known name\n", argv[i]);
            return EXIT_FAILURE;
        }
    }

    /* Printed first, so that a crash shows the seed too. */
    const char *options = getenv("LUCIDGC_OPTIONS");
    printf("LUCIDGC_OPTIONS=%s %s", options ? options : "", argv[0]);
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        printf(" %s=%zu", parameters[i].name, *parameters[i].value);
    putchar('\n');
    fflush(stdout);

    setenv("CMOCKA_TEST_ABORT", "1", 1); /* Assertions fail on other threads and inside the collector too. */
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_heap_agrees_with_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
