#include "trace/precise/census.h"

#include "trace/precise/gray.h"
#include "trace/precise/trace.h"

static size_t type_limit(void)
{
    return types.layouts.capacity_bytes / sizeof(struct layout);
}

static void begin(void)
{
    trace.counts = true;
    trace.has_miscounted = false;
}

/* Its counts are all zero between two censuses. */
void census_equip(struct tracer *tracer)
{
    tracer->counts = NULL;
    if (!trace.counts)
        return;
    if (buffer_reserve(&tracer->count_memory, type_limit() * sizeof *tracer->counts))
        tracer->counts = tracer->count_memory.data;
    else
        trace.has_miscounted = true;
}

static void hand_in(struct type_count *counts, size_t limit, census_adder add)
{
    for (lgc_type type = 0; counts && type < limit; type++) {
        if (!counts[type].objects)
            continue;
        add(class_named(type_find(type)->info.name), counts[type].objects, counts[type].bytes);
        counts[type] = (struct type_count){0};
    }
}

static bool finish(census_adder add)
{
    for (struct tracer *tracer = trace_tracers(); tracer; tracer = tracer->next) {
        hand_in(tracer->counts, type_limit(), add);
        tracer->counts = NULL;
    }
    hand_in(marking.type_counts.data, marking.type_counts.capacity_bytes / sizeof(struct type_count), add);
    return !trace.has_miscounted;
}

static void end(void)
{
    trace.counts = false;
}

const struct census_taker precise_census_taker = {begin, finish, end};
