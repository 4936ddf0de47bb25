/* Percentiles of any number of durations: exact for a million, and within 0.05% beyond. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* All zero when empty. Has values or buckets, never both. */
struct distribution {
    uint64_t count;
    double total_ns;
    int64_t least_ns, most_ns;
    int64_t *values;
    bool is_sorted;
    uint64_t *buckets;
};

/* `ns` is not negative. */
void distribution_add(struct distribution *distribution, int64_t ns);
/* The least value that so many thousandths of all values do not exceed. The distribution is not empty. */
int64_t distribution_quantile(struct distribution *distribution, unsigned thousandths);
bool distribution_is_exact(const struct distribution *distribution);
void distribution_free(struct distribution *distribution);
