#include "trace/precise/scan.h"

#include "heap/precise/cards.h"
#include "trace/mark_stack.h"
#include "trace/precise/drain.h"
#include "trace/precise/fields.h"
#include "trace/precise/incoming.h"
#include "trace/precise/references.h"

/* Adds `count` fields that lie `stride_bytes` apart. */
ALWAYS_INLINE void add_strided(struct tracer *tracer, char *field, size_t count, size_t stride_bytes,
                               bool is_global)
{
    while (count) {
        if (tracer->edge_count > MOST_EDGES / 2)
            tracer_follow_edges(tracer);
        struct edge_filter filter = edge_filter(is_global);
        size_t part = min_size(count, MOST_EDGES - tracer->edge_count);
        struct edge *next = tracer->edges + tracer->edge_count;
        for (count -= part; part; part--, field += stride_bytes)
            next = add_edge(tracer, filter, is_global, next, (uintptr_t *)field);
        tracer->edge_count = (size_t)(next - tracer->edges);
    }
}

static void add_fields(void *tracer, char *field, size_t count, size_t stride_bytes)
{
    if (trace.is_global)
        add_strided(tracer, field, count, stride_bytes, true);
    else
        add_strided(tracer, field, count, stride_bytes, false);
}

/* Its values may lie anywhere, so its header's card stands for them all. */
static void scan_by_callback(struct tracer *tracer, char *object, lgc_trace callback)
{
    tracer->saw_young = false;
    tracer->seen_batches = 0;
    callback(&tracer->visitor, object);
    if (UNLIKELY(regions.candidates) && generation_of(object) == BLOCK_TENURED)
        incoming_add_whole(tracer->seen_batches, object);
    if (tracer->saw_young && (*header_of(object) & HEADER_OLD))
        card_dirty(object);
}

static void keep_owner(struct tracer *tracer, lgc_loader *keeper)
{
    char *owner = __atomic_load_n(&keeper->owner, __ATOMIC_RELAXED);
    char *survivor = tracer_reach(tracer, owner);
    if (survivor != owner)
        __atomic_store_n(&keeper->owner, survivor, __ATOMIC_RELAXED);
}

void scan_part(struct tracer *tracer, char *object, size_t from, size_t to)
{
    const struct type *type = type_find(lgc_type_of(object));
    if (type_is_reference(type->number))
        references_discover(tracer, (struct reference *)object);
    else if (type->info.trace)
        scan_by_callback(tracer, object, type->info.trace);
    else
        fields_between(object, &type->info, from, to, add_fields, tracer);
}

void scan_entry(struct tracer *tracer, mark_entry entry)
{
    char *object = (char *)entry_address(entry);
    const struct type *type = type_find(lgc_type_of(object));
    size_t slice = entry_code(entry);
    if (type->keeper && trace.is_global && !slice)
        keep_owner(tracer, type->keeper);
    size_t bytes = type->info.element_field_count ? object_bytes(object) : 0;
    if (bytes <= SMALLEST_SLICE_BYTES) {
        scan_part(tracer, object, 0, max_size(bytes, type->info.bytes));
        return;
    }
    size_t slice_bytes = array_slice_bytes(bytes);
    size_t from = slice * slice_bytes;
    if (from + slice_bytes < bytes)
        tracer_push(tracer, make_entry((uintptr_t)object, slice + 1));
    scan_part(tracer, object, from, from + slice_bytes);
}
