/* Which spans are young, while the program runs. */
#include "heap/sticky.h"

#include "heap/bin.h"
#include "heap/written.h"

enum {
    /* Free blocks are taken in rising order, so the call that opens one opens so many that follow. */
    BLOCKS_OPENED_AHEAD = 128
};

struct sticky sticky;

size_t sticky_find_block(size_t block, unsigned states)
{
    size_t end = space.bytes >> BLOCK_SHIFT;
    if (block < end && space.generations[block] & states)
        return block;
    for (; block < end; block += CPU_LINE_BYTES) {
        uint64_t found = ~cpu_matching_bytes(space.generations + block, (uint8_t)states, 0);
        if (found)
            return min_size(block + (size_t)__builtin_ctzll(found), end);
    }
    return end;
}

static unsigned state_of(size_t block)
{
    return __atomic_load_n(&space.generations[block], __ATOMIC_RELAXED);
}

/* One call to the kernel costs less than the faults of filling even one block. */
static void open_blocks(size_t first, size_t end)
{
    size_t most = min_size(end + BLOCKS_OPENED_AHEAD, space.bytes >> BLOCK_SHIFT);
    for (; end < most && block_is_free(end) && state_of(end) & STICKY_PROTECTED; end++)
        space.generations[end] = 0;
    if (written_check())
        written_unprotect(space.base + first * BLOCK_BYTES, space.base + end * BLOCK_BYTES);
}

/* A plain store will do: all that another thread can add meanwhile is STICKY_YOUNG. */
void sticky_note_taken(const struct span *span)
{
    size_t first = span_block(span);
    size_t end = first + span_blocks(span);
    unsigned exposure = span->has_marks && span_is_watched(span) ? STICKY_EXPOSED : 0;
    unsigned states = 0;
    for (size_t block = first; block < end; block++) {
        states |= state_of(block);
        __atomic_store_n(&space.generations[block], (uint8_t)(exposure | STICKY_YOUNG), __ATOMIC_RELAXED);
    }
    if (span->size_class == SIZE_CLASS_LARGE)
        sticky.young_large_bytes += span_blocks(span) * BLOCK_BYTES;
    if (states & STICKY_PROTECTED)
        open_blocks(first, end);
}

void sticky_note_offered(const struct span *span)
{
    __atomic_fetch_or(&space.generations[span_block(span)], STICKY_LISTED, __ATOMIC_RELAXED);
}

void sticky_note_large_freed(const struct span *span)
{
    size_t first = span_block(span);
    size_t bytes = span_blocks(span) * BLOCK_BYTES;
    if (state_of(first) & STICKY_YOUNG)
        sticky.young_large_bytes = excess(sticky.young_large_bytes, bytes);
    else
        sticky.tenured_bytes = excess(sticky.tenured_bytes, bytes);
    for (size_t block = first; block < first + span_blocks(span); block++)
        space.generations[block] &= STICKY_PROTECTED;
}

void sticky_make_young(const struct span *span)
{
    size_t first = span_block(span);
    for (size_t block = first; block < first + span_blocks(span); block++)
        if (!(state_of(block) & STICKY_YOUNG))
            __atomic_fetch_or(&space.generations[block], STICKY_YOUNG, __ATOMIC_RELAXED);
}

void sticky_rejuvenate(const void *cell)
{
    const struct span *span = span_of(cell);
    *mark_of(cell) = span->shape | MARK_SURVIVOR;
    sticky_make_young(span);
}

void sticky_renew_links(void *list)
{
    for (void **cell = list, *next; (next = *cell); cell = next)
        if (cell_is_old(cell) && !cell_is_old(next))
            *(void *volatile *)cell = next;
}

void sticky_rejuvenate_bins(const struct allocator *allocator, struct sticky_count *count)
{
    FOR_EACH_OPEN_BIN (allocator, kind, size_class) {
        const struct bin *bin = &allocator->bins[kind][size_class];
        size_t cells = 0;
        for (char *cell = bin->cursor; cell != bin->limit; cell += bin->cell_bytes, cells++)
            sticky_rejuvenate(cell);
        for (void **cell = bin->list; cell && cell_is_old(cell); cell = *cell, cells++)
            sticky_rejuvenate(cell);
        count->objects += cells;
        count->bytes += cells * bin->cell_bytes;
    }
}
