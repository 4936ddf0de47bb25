#include "trace/precise/rebuild.h"

#include "trace/precise/fields.h"
#include "trace/precise/incoming.h"
#include "trace/precise/references.h"

enum {
    /* Of a large object, in one step. */
    SLICE_BYTES = MIXED_SPAN_BYTES,
    PREFETCH_BYTES = 16 * CPU_LINE_BYTES,
};

static struct {
    size_t next_block;                /* 0 after the last span */
    struct off_heap_object *off_heap; /* the next */
    char *large;                      /* that has been begun */
    size_t large_offset;
} rebuild;

struct batch_finder {
    lgc_visitor visitor;
    uint64_t batches;
};

ALWAYS_INLINE void file_field(const uintptr_t *field)
{
    unsigned batch = value_batch(*field);
    if (batch)
        incoming_add(batch, field);
}

static void file_fields(void *unused, char *field, size_t count, size_t stride_bytes)
{
    (void)unused;
    for (; count; count--, field += stride_bytes)
        file_field((const uintptr_t *)field);
}

static void find_batches(lgc_visitor *visitor, uintptr_t *slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((struct batch_finder *)visitor)->batches |= UINT64_C(1) << value_batch(slots[i]);
}

static void file_part(char *object, size_t from, size_t to)
{
    const struct type *type = type_find(lgc_type_of(object));
    if (type_is_reference(type->number)) {
        file_field(&((struct reference *)object)->key);
        if (type->number == LGC_TYPE_EPHEMERON)
            file_field(&((struct reference *)object)->value);
    } else if (type->info.trace) {
        struct batch_finder finder = {.visitor.visit = find_batches};
        type->info.trace(&finder.visitor, object);
        incoming_add_whole(finder.batches, object);
    } else {
        fields_between(object, &type->info, from, to, file_fields, NULL);
    }
}

static void file_mixed(const struct span *span)
{
    const struct layout *layouts = types.layouts.data;
    const uint8_t *marks = mark_of(span_start(span));
    for (const uint8_t *line = marks; line < marks + MIXED_SPAN_MARKS; line += 64) {
        for (uint64_t starts = ~cpu_zero_bytes(line); starts; starts &= starts - 1) {
            char *object = marked_object(line + __builtin_ctzll(starts));
            __builtin_prefetch(object + PREFETCH_BYTES);
            uint64_t bitmap = layouts[lgc_type_of(object)].bitmaps[false];
            if (bitmap & LAYOUT_HAS_MORE)
                file_part(object, 0, object_bytes(object));
            else
                for (; bitmap; bitmap &= bitmap - 1)
                    file_field((const uintptr_t *)object + __builtin_ctzll(bitmap));
        }
    }
}

static void file_slice(void)
{
    char *object = rebuild.large;
    size_t from = rebuild.large_offset;
    bool is_sliced = type_find(lgc_type_of(object))->info.element_field_count;
    size_t to = is_sliced ? from + SLICE_BYTES : object_bytes(object);
    file_part(object, from, to);
    rebuild.large_offset = to < object_bytes(object) ? to : 0;
    rebuild.large = rebuild.large_offset ? object : NULL;
}

static void file_next_span(void)
{
    struct span *span = span_from(rebuild.next_block);
    rebuild.next_block = span ? span_block(span) + span_blocks(span) : 0;
    if (span && span->size_class != SIZE_CLASS_MIXED)
        rebuild.large = span_start(span);
    else if (span && span->has_marks && mixed_generation(span) == BLOCK_TENURED)
        file_mixed(span);
}

void rebuild_begin(void)
{
    rebuild.next_block = 1;
    rebuild.off_heap = off_heap_objects;
    rebuild.large = NULL;
    rebuild.large_offset = 0;
}

bool rebuild_step(void)
{
    if (rebuild.large) {
        file_slice();
    } else if (rebuild.next_block) {
        file_next_span();
    } else if (rebuild.off_heap) {
        rebuild.large = rebuild.off_heap->object;
        rebuild.off_heap = rebuild.off_heap->next;
    } else {
        return false;
    }
    return true;
}
