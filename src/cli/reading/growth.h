/* Tells a live size that keeps rising from one that rises and levels off. */
#pragma once

#include "cli/reading/series.h"

/* All zero when there is none. */
struct growth {
    struct point from, to;
};

struct growth growth_of(const struct series *live);
