#include "heap/sweep.h"

#include "heap/heap.h"
#include "os/cpu.h"

#include <string.h>

/* Searching a span costs more than it yields if less than this share of it is free. */
enum {
    LEAST_FREE_DIVISOR = 32
};
/* Up to this size, reading all of a span's mark bytes in vectors beats visiting each cell's. */
enum {
    LARGEST_VECTOR_SWEPT_BYTES = 256
};

static void poison_dead_cells(const struct span *span)
{
    size_t bytes = span->size_class == SIZE_CLASS_LARGE ? span_blocks(span) * BLOCK_BYTES : span->cell_bytes;
    FOR_EACH_CELL (cell, span)
        if (cell_is_dead(span, cell))
            memset(cell, POISON_BYTE, bytes);
}

/* Turns reached cells into survivors and all others into free cells, and counts the former. */
static size_t age_marks(const struct span *span)
{
    if (span->cell_bytes <= LARGEST_VECTOR_SWEPT_BYTES)
        return cpu_filter_bytes(mark_of(span_start(span)), BLOCK_BYTES / GRANULE_BYTES, MARK_REACHED, 0,
                                span->shape | MARK_SURVIVOR);
    size_t count = 0;
    FOR_EACH_CELL (cell, span) {
        uint8_t *mark = mark_of(cell);
        bool reached = *mark & MARK_REACHED;
        *mark = reached ? span->shape | MARK_SURVIVOR : MARK_NEW;
        count += reached;
    }
    return count;
}

static void keep_span(struct span *span, size_t live_cells, bool thorough, struct survivors *survivors)
{
    survivors->objects += live_cells;
    survivors->spans++;
    if (span->shape == SHAPE_POINTER_FREE) {
        survivors->pointer_free_objects += live_cells;
        survivors->pointer_free_bytes += live_cells * span->cell_bytes;
    } else {
        survivors->scanned_bytes += live_cells * span->cell_bytes;
    }
    uint32_t cells = span_cells(span);
    span->frontier = 0;
    span->zeroed = false;
    span->free_cells = (uint16_t)(cells - live_cells);
    if (span->free_cells > (thorough ? 0 : cells / LEAST_FREE_DIVISOR))
        heap_offer_span(span);
}

struct survivors heap_begin_sweep(bool thorough)
{
    struct survivors survivors = {0};
    heap_lock();
    memset(heap.supplies, 0, kinds.count * sizeof heap.supplies[0]);
    heap.partial_free_bytes = heap.partial_free_cells = 0;
    heap.taken_bytes = 0;
    large_area_surrender(SIZE_MAX);
    /* Dead spans that lie side by side go back to the pool together. */
    size_t dead_first = 0;
    size_t dead_end = 0;
    FOR_EACH_SPAN (span) {
        if (heap_settings.poison)
            poison_dead_cells(span);
        size_t live_cells = span->has_marks ? age_marks(span) : 0;
        if (live_cells) {
            keep_span(span, live_cells, thorough, &survivors);
            continue;
        }
        if (span->size_class == SIZE_CLASS_LARGE) {
            large_area_give(span_block(span), span_blocks(span));
            continue;
        }
        if (span_block(span) != dead_end) {
            blocks_give(dead_first, dead_end - dead_first);
            dead_first = span_block(span);
        }
        dead_end = span_block(span) + span_blocks(span);
    }
    blocks_give(dead_first, dead_end - dead_first);
    heap_unlock();
    return survivors;
}

void heap_abandon_marks(void)
{
    FOR_EACH_SPAN (span)
        FOR_EACH_CELL (cell, span)
            if (span->has_marks && (*mark_of(cell) & MARK_REACHED))
                *mark_of(cell) = span->shape | MARK_SURVIVOR;
}
