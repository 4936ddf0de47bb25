/* Measures the estimate's error on many random shapes. docs/statistics.md has the command. */
#include "statistics/harness/shape.h"
#include "statistics/harness/tables.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void print_mix(const char *title, const struct band *bands)
{
    printf(" | %s", title);
    for (const struct band *band = bands; band < bands + MOST_BANDS && band->weight; band++)
        printf(" %ux%zu-%zu", band->weight, band->least_bytes, band->most_bytes);
}

static void print_trial(uint64_t seed)
{
    struct shape shape = random_shape(seed);
    struct trial trial = try_shape(&shape, getenv("SURVEY_OPTIONS") ?: "", seed);
    printf("%+6.1f%% seed %lu: free %lu KB, estimate %lu KB, real %zu KB, %lu us | %u%% full, 1 in %u%s",
           100.0 * (double)trial.estimate.allocatable_bytes / (double)trial.real_bytes - 100, seed,
           trial.estimate.initial_free_bytes / KIB, trial.estimate.allocatable_bytes / KIB,
           trial.real_bytes / KIB, trial.estimate.cpu_ns / 1000, shape.filled_percent, shape.survivor_stride,
           shape.is_irregular ? " by chance" : "");
    print_mix(shape.is_layered ? "layers" : "old", shape.old);
    print_mix("demand", shape.demand);
    printf(" | %s\n", last_cycle_of(global_collector()).reason ?: "failed");
}

SCENARIO(survey)
{
    char *rest;
    uint64_t first = strtoul(getenv("SURVEY_SEEDS") ?: "1-200", &rest, 10);
    uint64_t last = *rest ? strtoul(rest + 1, NULL, 10) : first;
    for (uint64_t seed = first; seed <= last; seed++) {
        pid_t child = fork();
        if (child == 0) {
            print_trial(seed);
            exit(EXIT_SUCCESS);
        }
        if (wait_for(child) != 0)
            fprintf(stderr, "seed %lu failed\n", seed);
    }
}
