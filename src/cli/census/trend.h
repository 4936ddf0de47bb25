/* Tells a type that keeps growing from one that comes and goes, or that was built once and stays. */
#pragma once

#include "cli/census/history.h"

#define TREND_EXPLANATION                                                                                    \
    "Growth is the steady rise in the later part of the run; start-up, swings and a fall at exit do not "    \
    "count."

/* All zero when there is none. */
struct trend {
    int64_t bytes; /* negative for a steady fall */
    int64_t span_ns;
};

/* Of two censuses, their difference. */
struct trend trend_of(const struct history *history, size_t type_index);
