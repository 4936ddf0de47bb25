/* The slope that three quarters of all pairs of moments reach: a cautious form of Theil and Sen's estimator.
 */
#include "cli/census/trend.h"

#include <stdlib.h>

enum {
    /* Evenly spaced in time, because a heap that starts small has most of its censuses at the start. */
    MOMENTS = 24,
    PAIRS = MOMENTS * (MOMENTS - 1) / 2,
    /* With fewer, chance often makes garbage rise from each to the next. */
    FEWEST_CENSUSES = 5,
    /* The run divided by this is the time in which a program tidies up and exits. */
    ENDING_DIVISOR = 16,
    /* Parallel runs out of memory with a survivor space still empty. */
    FULL_HEAP_PERCENT = 85,
    PLATEAU_PERCENT = 99,
};

struct curve {
    const struct census *censuses;
    size_t type_index;
};

static double bytes_in(struct curve curve, size_t index)
{
    return (double)census_amount(&curve.censuses[index], curve.type_index).bytes;
}

/* The highest of the ending's censuses and the one before them. */
static size_t last_before_fall(struct curve curve, size_t last)
{
    int64_t end_ns = curve.censuses[last].time_ns;
    int64_t ending_ns = end_ns - (end_ns - curve.censuses[0].time_ns) / ENDING_DIVISOR;
    size_t highest = last;
    for (size_t index = last; index > 1 && curve.censuses[index].time_ns >= ending_ns; index--)
        if (bytes_in(curve, index - 1) > bytes_in(curve, highest))
            highest = index - 1;
    return highest;
}

/* A JVM can collect for long before it gives up, and nothing grows in a heap that is full. */
static size_t first_of_full_heap(const struct census *censuses, size_t last)
{
    const struct circumstances *end = &censuses[last].circumstances;
    if (end->heap_maximum_bytes <= 0 ||
        end->heap_used_bytes < end->heap_maximum_bytes / 100 * FULL_HEAP_PERCENT)
        return last;
    size_t first = last;
    while (first &&
           censuses[first - 1].circumstances.heap_used_bytes >= end->heap_used_bytes / 100 * PLATEAU_PERCENT)
        first--;
    return first ?: last;
}

/* At a census, since a jump within a long gap would look like a steady rise. */
static int64_t later_part_start_ns(const struct census *censuses, size_t last)
{
    int64_t middle_ns = censuses[0].time_ns + (censuses[last].time_ns - censuses[0].time_ns) / 2;
    size_t start = 0;
    while (start + FEWEST_CENSUSES <= last && censuses[start].time_ns < middle_ns)
        start++;
    return censuses[start].time_ns;
}

static void interpolate(struct curve curve, size_t last, int64_t span_ns, double bytes[MOMENTS])
{
    size_t next = 1;
    for (int moment = 0; moment < MOMENTS; moment++) {
        int64_t time_ns = curve.censuses[last].time_ns -
                          (int64_t)((__int128)span_ns * (MOMENTS - 1 - moment) / (MOMENTS - 1));
        while (next < last && curve.censuses[next].time_ns < time_ns)
            next++;
        int64_t gap_ns = curve.censuses[next].time_ns - curve.censuses[next - 1].time_ns;
        double remaining = gap_ns ? (double)(curve.censuses[next].time_ns - time_ns) / (double)gap_ns : 0;
        bytes[moment] =
            bytes_in(curve, next) - remaining * (bytes_in(curve, next) - bytes_in(curve, next - 1));
    }
}

static int ascending(const void *left, const void *right)
{
    double first = *(const double *)left, second = *(const double *)right;
    return (first > second) - (first < second);
}

static double steady_rise(const double bytes[MOMENTS])
{
    double rises[PAIRS];
    size_t count = 0;
    for (int later = 1; later < MOMENTS; later++)
        for (int earlier = 0; earlier < later; earlier++)
            rises[count++] = (bytes[later] - bytes[earlier]) * (MOMENTS - 1) / (later - earlier);
    qsort(rises, PAIRS, sizeof *rises, ascending);
    double low = rises[PAIRS / 4], high = rises[PAIRS - 1 - PAIRS / 4];
    return low > 0 ? low : high < 0 ? high : 0;
}

static int64_t rounded(double bytes)
{
    const double most = 0x1p62;
    return (int64_t)(bytes > most ? most : bytes < -most ? -most : bytes < 0 ? bytes - 0.5 : bytes + 0.5);
}

struct trend trend_of(const struct history *history, size_t type_index)
{
    if (history->count < 2)
        return (struct trend){0};
    struct curve curve = {history->censuses, type_index};
    size_t last = last_before_fall(curve, first_of_full_heap(curve.censuses, history->count - 1));
    int64_t span_ns = curve.censuses[last].time_ns - later_part_start_ns(curve.censuses, last);
    double bytes[MOMENTS];
    interpolate(curve, last, span_ns, bytes);
    int64_t rise_bytes = rounded(steady_rise(bytes));
    return (struct trend){rise_bytes, rise_bytes ? span_ns : 0};
}
