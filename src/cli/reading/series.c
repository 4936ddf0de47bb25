#include "cli/reading/series.h"

/* Times may be further apart than a signed number can say. */
static uint64_t elapsed_ns(const struct series *series, struct point point)
{
    return (uint64_t)point.time_ns - (uint64_t)series->first.time_ns;
}

static uint64_t period_for(const struct series *series, size_t parts)
{
    return elapsed_ns(series, series->last) / parts + 1;
}

/* Returns the new count. */
static size_t append(const struct series *series, uint64_t period_ns, struct point *points, size_t count,
                     struct point point)
{
    if (count == 0 || period_ns == 0 ||
        elapsed_ns(series, points[count - 1]) / period_ns != elapsed_ns(series, point) / period_ns)
        points[count++] = point;
    else if (point.bytes < points[count - 1].bytes)
        points[count - 1] = point;
    return count;
}

size_t series_floors(const struct series *series, size_t parts, struct point *floors)
{
    size_t count = 0;
    for (size_t index = 0; index < series->count; index++)
        count = append(series, period_for(series, parts), floors, count, series->points[index]);
    return count;
}

void series_add(struct series *series, struct point sample)
{
    if (series->sample_count++ == 0)
        series->first = series->peak = sample;
    else if (sample.time_ns < series->last.time_ns)
        sample.time_ns = series->last.time_ns;
    series->last = sample;
    if (sample.bytes > series->peak.bytes)
        series->peak = sample;
    if (series->count == SERIES_MOST_POINTS) {
        series->period_ns = period_for(series, SERIES_MOST_POINTS / 2);
        series->count = series_floors(series, SERIES_MOST_POINTS / 2, series->points);
    }
    series->count = append(series, series->period_ns, series->points, series->count, sample);
}

void series_clear(struct series *series)
{
    series->sample_count = 0;
    series->period_ns = 0;
    series->count = 0;
}
