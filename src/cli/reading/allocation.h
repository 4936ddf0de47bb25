/* How much was allocated, and in what time. */
#pragma once

#include "cli/reading/cycles.h"
#include "cli/reading/series.h"

enum {
    /* No collector has more than two cycles under way. */
    ALLOCATION_MOST_AHEAD = 4,
};

/* All zero at first. */
struct allocation {
    double bytes;
    double ns;
    bool is_estimate; /* from the growth of the heap, which misses what a concurrent cycle frees meanwhile */

    bool has_latest;
    struct point latest;
    /* The ends of cycles, in order of time. A later cycle may yet begin before them. */
    struct point ahead[ALLOCATION_MOST_AHEAD];
    size_t ahead_count;
};

void allocation_add(struct allocation *allocation, const struct recorded_cycle *cycle);
void allocation_end_run(struct allocation *allocation);
/* Bytes per second, or NaN if the recording cannot tell. */
double allocation_rate(const struct allocation *allocation);
