#include "heap/span.h"

#include "heap/kind.h"

static uint8_t shape_of(unsigned kind, size_t cell_bytes)
{
    uintptr_t layout = kind_layout(kind, cell_bytes);
    if (!layout)
        return SHAPE_POINTER_FREE;
    return layout == cell_bytes && cell_bytes < SHAPE_BY_LAYOUT ? (uint8_t)cell_bytes : SHAPE_BY_LAYOUT;
}

void span_format(struct span *span, unsigned kind, unsigned size_class, size_t cell_bytes, bool zeroed)
{
    *span = (struct span){
        .cell_bytes = cell_bytes,
        .reciprocal = size_class == SIZE_CLASS_LARGE ? 0 : UINT32_MAX / (uint32_t)cell_bytes + 1,
        .kind = (uint8_t)kind,
        .size_class = (uint8_t)size_class,
        .shape = shape_of(kind, cell_bytes),
        .cleared = kinds.entries[kind].cleared,
        .zeroed = zeroed,
    };
    for (size_t i = span_blocks(span) - 1; i > 0; i--)
        span[i].blocks_from_head = (uint32_t)i;
}
