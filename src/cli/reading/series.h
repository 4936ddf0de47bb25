/* A size over time, in bounded memory. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* More than a plot can show. */
    SERIES_MOST_POINTS = 1024,
};

struct point {
    int64_t time_ns;
    int64_t bytes;
};

/* All zero when empty. The points are in order of time. They are all the samples while those fit, and then
 * the lowest sample in each period, since garbage only ever adds to a measure of what is live. */
struct series {
    uint64_t sample_count;
    struct point first, last, peak;
    uint64_t period_ns;
    size_t count;
    struct point points[SERIES_MOST_POINTS];
};

/* A sample from before the last one is taken to be simultaneous with it. */
void series_add(struct series *series, struct point sample);
void series_clear(struct series *series);

/* Divides the time into equal parts, and stores the lowest point of each that has one. Returns how many. */
size_t series_floors(const struct series *series, size_t parts, struct point *floors);
