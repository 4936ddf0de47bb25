/* The allocation statistics: when rounds end, and what is reported then. Everything needs the collector lock.
 */
#pragma once

#include "options/options.h"

#include <lucidgc/statistics.h>

enum statistics_level {
    STATISTICS_OFF,
    /* Short rounds now and then, reported by global collections, so that they cost next to nothing. */
    STATISTICS_OCCASIONAL,
    STATISTICS_COMPLETE,
};

/* The options must stay where they are. `review_paths` is called when `tally` has come or gone. */
void statistics_init(const struct options *options, void (*review_paths)(void));

/* Does nothing if there is no memory. */
void statistics_set_level(enum statistics_level level);

/* When the doorbell has rung: stops counting if an occasional round has seen enough. */
void statistics_review(void);

/* Emits what there is to say of the round so far, for an output that is about to end. */
void statistics_report_so_far(void);

/* Each is valid until the next call or cycle, or NULL. */
const lgc_allocation_profile *statistics_profile(lgc_area area, lgc_moment moment);
const lgc_free_memory *statistics_free_memory(lgc_area area, lgc_moment moment);
const lgc_fragmentation *statistics_fragmentation(lgc_moment moment);
