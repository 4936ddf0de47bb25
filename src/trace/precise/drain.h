/* The inner loops of a trace: objects become edges, and edges become objects. */
#pragma once

#include "trace/precise/tracer.h"

/* Works until its stack and its edges are empty, or, unless the trace is parallel, the stack has more than
 * `most_entries`. */
void tracer_drain(struct tracer *tracer, size_t most_entries);

/* Follows the edges, without scanning what they lead to. */
void tracer_follow_edges(struct tracer *tracer);

/* Copies of what every field is tested against, for the compiler to keep in registers. */
struct edge_filter {
    struct tagging tagging;
    size_t bytes;
    const char *base;
    const uint8_t *table; /* marks for a global trace, and otherwise generations */
};

ALWAYS_INLINE struct edge_filter edge_filter(bool is_global)
{
    return (struct edge_filter){tagging, trace_extent_bytes(is_global), space.base,
                                is_global ? space.marks : space.generations};
}

/* Appends the field if the trace cares about its value, and fetches the target. Needs one free place. */
ALWAYS_INLINE struct edge *add_edge(struct tracer *tracer, struct edge_filter filter, bool is_global,
                                    struct edge *next, uintptr_t *field)
{
    uintptr_t value = __atomic_load_n(field, __ATOMIC_RELAXED);
    size_t offset = (value & filter.tagging.kept_bits) - filter.tagging.origin;
    if (offset >= filter.bytes || !(filter.tagging.low_tags >> (value % WORD_BYTES) & 1))
        return next;
    if (is_global) {
        __builtin_prefetch(filter.table + (offset >> GRANULE_SHIFT));
    } else if (filter.table[offset >> BLOCK_SHIFT] != BLOCK_CONDEMNED) {
        /* The field has been followed already, but its card may have been cleaned since. Or it refers to a
         * candidate for evacuation. */
        if (UNLIKELY(filter.table[offset >> BLOCK_SHIFT] != BLOCK_TENURED))
            tracer_follow_field(tracer, field);
        return next;
    }
    __builtin_prefetch(filter.base + offset);
    *next = (struct edge){field, value};
    return next + 1;
}
