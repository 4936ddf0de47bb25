/* Finds for each span of a track a lane in which it nests. Spans should come in order of their starts. */
#pragma once

#include "cli/reading/timeline.h"

enum {
    /* More lanes, or deeper ones, could not be read on a screen. */
    MOST_LANES = 16,
    DEEPEST_LANE = 32,
    NO_LANE = -1,
};

struct lane {
    int64_t latest_start_ns;
    int64_t owner; /* of the open spans */
    unsigned depth;
    int64_t open_ends_ns[DEEPEST_LANE]; /* outermost first */
};

/* All zero at first. */
struct lanes {
    int count;
    struct lane lanes[MOST_LANES];
};

/* The lane's index, or NO_LANE. */
int lanes_place(struct lanes *lanes, const struct timeline_entry *span);
