#include "cli/reading/allocation.h"

#include <math.h>
#include <string.h>

static void advance(struct allocation *allocation, struct point sample)
{
    if (allocation->has_latest) {
        if (sample.time_ns < allocation->latest.time_ns)
            return;
        allocation->ns += (double)(sample.time_ns - allocation->latest.time_ns);
        if (sample.bytes > allocation->latest.bytes)
            allocation->bytes += (double)(sample.bytes - allocation->latest.bytes);
    }
    allocation->has_latest = true;
    allocation->latest = sample;
}

static void catch_up(struct allocation *allocation, int64_t time_ns)
{
    while (allocation->ahead_count > 0 && allocation->ahead[0].time_ns <= time_ns) {
        advance(allocation, allocation->ahead[0]);
        memmove(allocation->ahead, allocation->ahead + 1,
                --allocation->ahead_count * sizeof *allocation->ahead);
    }
}

static void put_ahead(struct allocation *allocation, struct point sample)
{
    if (allocation->ahead_count == ALLOCATION_MOST_AHEAD)
        catch_up(allocation, allocation->ahead[0].time_ns);
    size_t index = allocation->ahead_count++;
    for (; index > 0 && allocation->ahead[index - 1].time_ns > sample.time_ns; index--)
        allocation->ahead[index] = allocation->ahead[index - 1];
    allocation->ahead[index] = sample;
}

void allocation_add(struct allocation *allocation, const struct recorded_cycle *cycle)
{
    if (cycle->allocated_bytes != JFR_ABSENT) {
        /* A recording that has lost its beginning counts from the first cycle that it has. */
        if (!allocation->has_latest && cycle->id == 1)
            advance(allocation, (struct point){0, 0});
        /* A concurrent cycle has counted when it measured the heap, long before its end. */
        bool is_earlier = cycle->is_concurrent && cycle->before.time_ns != JFR_ABSENT;
        advance(allocation,
                (struct point){is_earlier ? cycle->before.time_ns : cycle->end_ns, cycle->allocated_bytes});
    } else if (cycle->before.used_bytes != JFR_ABSENT && cycle->after.used_bytes != JFR_ABSENT) {
        allocation->is_estimate = true;
        catch_up(allocation, cycle->before.time_ns);
        advance(allocation, (struct point){cycle->before.time_ns, cycle->before.used_bytes});
        put_ahead(allocation, (struct point){cycle->after.time_ns, cycle->after.used_bytes});
    }
}

void allocation_end_run(struct allocation *allocation)
{
    catch_up(allocation, INT64_MAX);
    allocation->has_latest = false;
}

double allocation_rate(const struct allocation *allocation)
{
    bool is_known = allocation->ns > 0 && (allocation->bytes > 0 || !allocation->is_estimate);
    return is_known ? allocation->bytes / allocation->ns * 1e9 : NAN;
}
