#include "cli/reading/distribution.h"

#include "cli/command.h"

#include <stdlib.h>

enum {
    /* 8 MB, and as much again to sort them. */
    MOST_VALUES = 1024 * 1024,
    /* Each doubling has this many buckets, whose middles are then within 0.05% of their values. */
    FRACTION_BITS = 10,
    BUCKETS_PER_DOUBLING = 1 << FRACTION_BITS,
    BUCKET_COUNT = (64 - FRACTION_BITS) * BUCKETS_PER_DOUBLING,
};

static size_t bucket_of(int64_t ns)
{
    int shift = 63 - __builtin_clzll((uint64_t)ns | BUCKETS_PER_DOUBLING) - FRACTION_BITS;
    return (size_t)shift * BUCKETS_PER_DOUBLING + (size_t)(ns >> shift);
}

static int64_t middle_of(size_t bucket)
{
    size_t shift = bucket < BUCKETS_PER_DOUBLING ? 0 : bucket / BUCKETS_PER_DOUBLING - 1;
    return (int64_t)(((bucket - shift * BUCKETS_PER_DOUBLING) << shift) + ((size_t)1 << shift) / 2);
}

static void change_to_buckets(struct distribution *distribution)
{
    distribution->buckets = allocated(BUCKET_COUNT, sizeof *distribution->buckets);
    for (size_t index = 0; index < distribution->count; index++)
        distribution->buckets[bucket_of(distribution->values[index])]++;
    free(distribution->values);
    distribution->values = NULL;
}

void distribution_add(struct distribution *distribution, int64_t ns)
{
    if (distribution->count == 0) {
        distribution->values = allocated(MOST_VALUES, sizeof *distribution->values);
        distribution->least_ns = ns;
    } else if (distribution->count == MOST_VALUES) {
        change_to_buckets(distribution);
    }
    if (distribution->buckets)
        distribution->buckets[bucket_of(ns)]++;
    else
        distribution->values[distribution->count] = ns;
    distribution->count++;
    distribution->total_ns += (double)ns;
    distribution->least_ns = ns < distribution->least_ns ? ns : distribution->least_ns;
    distribution->most_ns = ns > distribution->most_ns ? ns : distribution->most_ns;
    distribution->is_sorted = false;
}

static int ascending(const void *left, const void *right)
{
    int64_t first = *(const int64_t *)left, second = *(const int64_t *)right;
    return (first > second) - (first < second);
}

int64_t distribution_quantile(struct distribution *distribution, unsigned thousandths)
{
    uint64_t rank = (distribution->count * thousandths + 999) / 1000;
    if (distribution_is_exact(distribution)) {
        if (!distribution->is_sorted)
            qsort(distribution->values, distribution->count, sizeof *distribution->values, ascending);
        distribution->is_sorted = true;
        return distribution->values[rank ? rank - 1 : 0];
    }
    size_t bucket = 0;
    for (uint64_t seen = distribution->buckets[0]; seen < rank;)
        seen += distribution->buckets[++bucket];
    int64_t ns = middle_of(bucket);
    return ns < distribution->least_ns  ? distribution->least_ns
           : ns > distribution->most_ns ? distribution->most_ns
                                        : ns;
}

bool distribution_is_exact(const struct distribution *distribution)
{
    return !distribution->buckets;
}

void distribution_free(struct distribution *distribution)
{
    free(distribution->values);
    free(distribution->buckets);
}
