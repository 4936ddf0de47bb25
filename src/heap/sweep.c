#include "heap/sweep.h"

#include "heap/sticky.h"
#include "os/cpu.h"

#include <string.h>

enum {
    /* As LEAST_FREE_DIVISOR, where the next scavenge would also scan the span's old objects. */
    LEAST_FREE_AMONG_OLD_DIVISOR = 4,
};

static void poison_dead_cells(const struct span *span)
{
    size_t bytes = span->size_class == SIZE_CLASS_LARGE ? span_blocks(span) * BLOCK_BYTES : span->cell_bytes;
    FOR_EACH_CELL (cell, span)
        if (cell_is_dead(span, cell))
            memset(cell, POISON_BYTE, bytes);
}

static size_t age_marks(const struct span *span)
{
    uint8_t survivor = span->shape | (sticky.has_ages ? MARK_REACHED : MARK_SURVIVOR);
    if (span->cell_bytes <= LARGEST_VECTOR_SWEPT_BYTES)
        return cpu_filter_bytes(mark_of(span_start(span)), BLOCK_BYTES / GRANULE_BYTES, MARK_REACHED, 0,
                                survivor);
    size_t count = 0;
    FOR_EACH_CELL (cell, span) {
        uint8_t *mark = mark_of(cell);
        bool reached = *mark & MARK_REACHED;
        *mark = reached ? survivor : MARK_NEW;
        count += reached;
    }
    return count;
}

size_t sweep_marks(const struct span *span)
{
    if (heap_settings.poison)
        poison_dead_cells(span);
    return span->has_marks ? age_marks(span) : 0;
}

void survivors_add(struct survivors *survivors, const struct span *span, size_t live_cells)
{
    survivors->objects += live_cells;
    survivors->spans++;
    if (span->shape == SHAPE_POINTER_FREE) {
        survivors->pointer_free_objects += live_cells;
        survivors->pointer_free_bytes += live_cells * span->cell_bytes;
    } else {
        survivors->scanned_bytes += live_cells * span->cell_bytes;
    }
}

void sweep_reopen_span(struct span *span, size_t live_cells, bool thorough)
{
    uint32_t cells = span_cells(span);
    uint32_t divisor =
        sticky.has_ages && span_is_watched(span) ? LEAST_FREE_AMONG_OLD_DIVISOR : LEAST_FREE_DIVISOR;
    span->frontier = 0;
    span->zeroed = false;
    span->free_cells = (uint16_t)(cells - live_cells);
    if (thorough ? span->free_cells != 0 : span->free_cells * divisor > cells)
        heap_offer_span(span);
}

void sweep_free_run(const struct dead_run *run)
{
    blocks_give(run->first_block, run->end_block - run->first_block);
}

void sweep_free_span(const struct span *span, struct dead_run *run)
{
    if (span->size_class == SIZE_CLASS_LARGE) {
        large_area_give(span_block(span), span_blocks(span));
        return;
    }
    if (span_block(span) != run->end_block) {
        sweep_free_run(run);
        run->first_block = span_block(span);
    }
    run->end_block = span_block(span) + span_blocks(span);
}

struct survivors heap_begin_sweep(bool thorough)
{
    struct survivors survivors = {0};
    struct dead_run dead = {0};
    heap_lock();
    memset(heap.supplies, 0, kinds.count * sizeof heap.supplies[0]);
    heap.partial_free_bytes = heap.partial_free_cells = 0;
    heap.taken_bytes = 0;
    large_area_surrender(SIZE_MAX);
    FOR_EACH_SPAN (span) {
        size_t live_cells = sweep_marks(span);
        if (live_cells) {
            survivors_add(&survivors, span, live_cells);
            sweep_reopen_span(span, live_cells, thorough);
        } else {
            sweep_free_span(span, &dead);
        }
    }
    sweep_free_run(&dead);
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
