/* Tells a live size that keeps rising from one that rises and levels off. */
#pragma once

#include "cli/reading/series.h"

/* All zero when there is none. */
struct growth {
    struct point from, to;
};

/* The series are those of one run. */
struct growth growth_of(const struct series *after_any, const struct series *after_whole_heap);
