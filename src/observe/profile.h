/* Rounds of allocation, their averages, and the tables that are made of both. Everything needs the heap lock.
 */
#pragma once

#include "heap/tally.h"

/* Each figure is a sum in which every round weighs a tenth less than the next, so it is ten times the
 * average. A round of b bytes then has the share b / (b + 9 × average bytes). Whole numbers keep clear of the
 * program's floating-point traps. */
struct area_average {
    uint64_t bytes;
    struct top_sizes sizes;
    struct ranked_sizes classes; /* with counts in units of 1 / AVERAGE_COUNT_SCALE */
};

enum {
    AVERAGED_ROUNDS = 10,
    AVERAGE_COUNT_SCALE = 1 << 16,
};

struct profile {
    struct tally tally;
    uint64_t round_bytes[TALLY_AREAS]; /* of all objects, as far as the caller has brought it up to date */
    struct area_average averages[TALLY_AREAS];
    struct small_demand small_average;
    struct ranked_sizes scratch;
};

/* Adds the tenured areas' round to their averages. */
void profile_average(struct profile *profile);

void profile_describe(struct profile *profile, lgc_area area, lgc_allocation_profile *result);

/* For the nursery, or the tenured areas. */
void profile_begin_round(struct profile *profile, lgc_area area);
