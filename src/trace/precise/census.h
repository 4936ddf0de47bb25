/* The census of precise objects. Each tracer counts, by type, the objects that it scans. */
#pragma once

#include "trace/census.h"
#include "trace/precise/tracer.h"

INTERNAL const struct census_taker precise_census_taker;

/* When a tracer joins a trace: gives it counts if there is a census. */
void census_equip(struct tracer *tracer);

ALWAYS_INLINE void census_count(struct type_count *counts, const void *object)
{
    struct type_count *count = &counts[lgc_type_of(object)];
    count->objects++;
    count->bytes += object_bytes(object);
}
