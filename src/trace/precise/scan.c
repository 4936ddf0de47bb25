#include "trace/precise/scan.h"

#include "heap/precise/cards.h"
#include "trace/mark_stack.h"
#include "trace/precise/drain.h"
#include "trace/precise/references.h"

/* Long arrays are scanned in slices, so that threads can share them and the stack stays short. */
#define SMALLEST_SLICE_BYTES KIB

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

static void add_fields(struct tracer *tracer, char *field, size_t count, size_t stride_bytes)
{
    if (trace.is_global)
        add_strided(tracer, field, count, stride_bytes, true);
    else
        add_strided(tracer, field, count, stride_bytes, false);
}

/* Adds the declared fields from offset `from` up to `to`, and the whole elements that overlap those. */
static void scan_between(struct tracer *tracer, char *object, const lgc_type_info *info, size_t from,
                         size_t to)
{
    for (size_t i = 0; from < info->bytes && i < info->field_count && info->fields[i].offset < to; i++)
        if (info->fields[i].offset >= from)
            add_fields(tracer, object + info->fields[i].offset, 1, 0);
    if (!info->element_field_count || to <= info->bytes)
        return;
    size_t stride_bytes = info->element_bytes;
    size_t first = excess(from, info->bytes);
    size_t end = min_size(to + stride_bytes - 1, object_bytes(object)) - info->bytes;
    /* A division is as slow as several fields. */
    first = stride_bytes == WORD_BYTES ? first / WORD_BYTES : first / stride_bytes;
    end = stride_bytes == WORD_BYTES ? end / WORD_BYTES : end / stride_bytes;
    for (size_t i = 0; i < info->element_field_count; i++)
        add_fields(tracer, object + info->bytes + first * stride_bytes + info->element_fields[i].offset,
                   excess(end, first), stride_bytes);
}

/* Its values may lie anywhere, so its header's card stands for them all. */
static void scan_by_callback(struct tracer *tracer, char *object, lgc_trace callback)
{
    tracer->saw_young = false;
    callback(&tracer->visitor, object);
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
        scan_between(tracer, object, &type->info, from, to);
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
    size_t slice_bytes = max_size(round_up(bytes / ENTRY_CARD + 1, WORD_BYTES), SMALLEST_SLICE_BYTES);
    size_t from = slice * slice_bytes;
    if (from + slice_bytes < bytes)
        tracer_push(tracer, make_entry((uintptr_t)object, slice + 1));
    scan_part(tracer, object, from, from + slice_bytes);
}
