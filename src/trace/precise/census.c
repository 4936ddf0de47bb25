#include "trace/precise/census.h"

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

static bool finish(census_adder add)
{
    for (struct tracer *tracer = trace_tracers(); tracer; tracer = tracer->next) {
        for (lgc_type type = 0; tracer->counts && type < type_limit(); type++) {
            struct type_count *count = &tracer->counts[type];
            if (!count->objects)
                continue;
            add(class_named(type_find(type)->info.name), count->objects, count->bytes);
            *count = (struct type_count){0};
        }
        tracer->counts = NULL;
    }
    return !trace.has_miscounted;
}

static void end(void)
{
    trace.counts = false;
}

const struct census_taker precise_census_taker = {begin, finish, end};
