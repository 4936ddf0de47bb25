#include "heap/large.h"

#include "heap/pools.h"
#include "heap/sticky.h"

#include <string.h>

/* Fresh blocks are zero already, and stay out of memory until the program touches them. */
static void clear_dirty_blocks(const struct span *span)
{
    size_t first = span_block(span);
    size_t end = first + span_blocks(span);
    char *object_end = span_start(span) + span->cell_bytes;
    for (size_t block = first; block < end; block++) {
        char *start = space.base + block * BLOCK_BYTES;
        size_t bytes = 0;
        for (; block < end && block_is_dirty(block); block++)
            bytes += BLOCK_BYTES;
        if (bytes)
            memset(start, 0, min_size(bytes, (size_t)(object_end - start)));
    }
}

void *large_allocate(unsigned kind, size_t bytes, size_t alignment)
{
    bytes = round_up(bytes, GRANULE_BYTES);
    bool zeroed;
    heap_lock();
    size_t block = large_area_take(blocks_for(bytes), max_size(alignment / BLOCK_BYTES, 1), &zeroed);
    if (block) {
        STORE_RELAXED(heap.taken_bytes, heap.taken_bytes + round_up(bytes, BLOCK_BYTES));
        heap.large_bytes += bytes;
        heap_count_allocation(bytes);
        /* Under the lock, for a thread that sweeps meanwhile. */
        span_format(&space.spans[block], kind, SIZE_CLASS_LARGE, bytes, zeroed);
        space.spans[block].next_block = space.epoch;
        if (UNLIKELY(sticky.has_ages))
            sticky_note_taken(&space.spans[block]);
    }
    heap_unlock();
    if (!block)
        return NULL;

    struct span *span = &space.spans[block];
    if (span->cleared && !zeroed)
        clear_dirty_blocks(span);
    span->frontier = 1;
    return span_start(span);
}

void large_free(struct span *span)
{
    size_t blocks = span_blocks(span);
    if (heap_settings.poison)
        memset(span_start(span), POISON_BYTE, blocks * BLOCK_BYTES);
    if (span->has_marks)
        *mark_of(span_start(span)) = MARK_NEW;
    heap_lock();
    pools_note_peaks_quickly();
    heap.freed_bytes += span->cell_bytes;
    heap.taken_bytes = excess(heap.taken_bytes, blocks * BLOCK_BYTES);
    if (UNLIKELY(sticky.has_ages))
        sticky_note_large_freed(span);
    large_area_give(span_block(span), blocks);
    heap_unlock();
}

bool large_grow_in_place(struct span *span, size_t bytes)
{
    if (blocks_for(bytes) != span_blocks(span))
        return false;
    size_t added_bytes = excess(round_up(bytes, GRANULE_BYTES), span->cell_bytes);
    if (span->cleared)
        memset(span_start(span) + span->cell_bytes, 0, added_bytes);
    span->cell_bytes += added_bytes;
    heap_lock();
    heap.large_bytes += added_bytes;
    heap_count_allocation(added_bytes);
    heap_unlock();
    return true;
}
