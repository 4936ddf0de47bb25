#include "heap/heap.h"

#include "heap/sticky.h"
#include "heap/tally.h"

struct heap heap;
THREAD_LOCAL bool heap_is_held_for_fork;

static atomic_uint unheard_doorbell;

struct heap_settings heap_settings = {.window_bytes = WINDOW_BYTES, .doorbell = &unheard_doorbell};

static NOINLINE void tally_span(const struct span *span, size_t cells)
{
    tally_buffer(cells * span->cell_bytes);
    tally_cells(span, (ptrdiff_t)(cells * span->cell_bytes));
}

struct span *heap_take_span(unsigned kind, unsigned size_class)
{
    struct supply *supply = &heap.supplies[kind][size_class];
    const struct size_class *sizes = &size_classes[size_class];
    if (supply->first_partial_block) {
        struct span *span = &space.spans[supply->first_partial_block];
        supply->first_partial_block = span->next_block;
        heap.partial_free_bytes -= span->free_cells * span->cell_bytes;
        heap.partial_free_cells -= span->free_cells;
        heap.taken_bytes += span->free_cells * span->cell_bytes;
        if (UNLIKELY(tally))
            tally_span(span, span->free_cells);
        if (UNLIKELY(sticky.has_ages))
            sticky_note_taken(span);
        return span;
    }
    bool zeroed;
    size_t block = blocks_take(sizes->span_blocks, 1, &zeroed);
    if (!block)
        return NULL;
    heap.taken_bytes += (size_t)sizes->span_blocks * BLOCK_BYTES;
    span_format(&space.spans[block], kind, size_class, sizes->cell_bytes, zeroed);
    if (UNLIKELY(tally))
        tally_span(&space.spans[block], size_class_cells(size_class));
    if (UNLIKELY(sticky.has_ages))
        sticky_note_taken(&space.spans[block]);
    return &space.spans[block];
}

void heap_offer_span(struct span *span)
{
    struct supply *supply = &heap.supplies[span->kind][span->size_class];
    uint32_t block = (uint32_t)span_block(span);
    span->next_block = 0;
    if (supply->first_partial_block)
        space.spans[supply->last_partial_block].next_block = block;
    else
        supply->first_partial_block = block;
    supply->last_partial_block = block;
    heap.partial_free_bytes += span->free_cells * span->cell_bytes;
    heap.partial_free_cells += span->free_cells;
    if (UNLIKELY(sticky.has_ages))
        sticky_note_offered(span);
}
