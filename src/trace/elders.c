#include "trace/elders.h"

#include "heap/sticky.h"
#include "heap/written.h"
#include "os/cpu.h"
#include "trace/mark_stack.h"
#include "trace/rescan.h"

enum {
    /* A fault and protecting again cost about as much as scanning three pages, so a block of four with this
     * much written is cheaper to scan whole. It is left exposed for some cycles, then tried again. */
    HOT_BLOCK_BYTES = 2 * OS_PAGE_BYTES,
    HOT_REST = 5 * STICKY_REST_STEP,
    /* The heap whose mark bytes are tested at once. */
    LINE_BYTES = 64 * GRANULE_BYTES,
    AGE_BITS = MARK_REACHED | MARK_UNSCANNED,
    PREFETCH_BYTES = 8 * CPU_LINE_BYTES,
};

_Static_assert(STICKY_YOUNG == 1, "it is added to a pointer");

/* Most words of old objects lead to old spans. The table of blocks says so from the cache, where the mark
 * bytes would come from memory. */
ALWAYS_INLINE size_t *add_if_young(struct view view, const uint8_t *states, size_t *next, uintptr_t word)
{
    size_t offset = *next = word - view.base;
    size_t mask = -(size_t)(offset < view.bytes);
    return next + (states[(offset & mask) >> BLOCK_SHIFT] & STICKY_YOUNG);
}

ALWAYS_INLINE size_t *settle_if_many(struct marker *marker, size_t *next)
{
    if (LIKELY(next < marker->candidates + CANDIDATE_BATCH))
        return next;
    marker->candidate_count = (size_t)(next - marker->candidates);
    marker_settle(marker);
    return marker->candidates;
}

static void scan_range(struct marker *marker, const char *start, const char *end)
{
    struct view view = make_view(true);
    const uint8_t *states = space.generations;
    size_t *next = marker->candidates + marker->candidate_count;
    for (const uintptr_t *word = (const uintptr_t *)start; (const char *)word < end;) {
        const uintptr_t *stop = word + min_size((size_t)((const uintptr_t *)end - word), SLICE_WORDS);
#pragma GCC unroll 4
        for (; word < stop; word++)
            next = add_if_young(view, states, next, *word);
        next = settle_if_many(marker, next);
    }
    marker->candidate_count = (size_t)(next - marker->candidates);
}

/* The small objects that begin in the range. */
static void scan_lines(struct marker *marker, size_t cell_bytes, const char *start, const char *end)
{
    struct view view = make_view(true);
    const uint8_t *states = space.generations;
    size_t *next = marker->candidates + marker->candidate_count;
    for (const char *line = start; line < end; line += LINE_BYTES) {
        for (uint64_t old = cpu_matching_bytes(mark_of(line), AGE_BITS, MARK_REACHED); old; old &= old - 1) {
            const char *cell = line + (size_t)__builtin_ctzll(old) * GRANULE_BYTES;
            const uintptr_t *word = (const uintptr_t *)cell;
            __builtin_prefetch(cell + PREFETCH_BYTES);
            do {
                next = add_if_young(view, states, next, word[0]);
                next = add_if_young(view, states, next, word[1]);
            } while ((const char *)(word += 2) < cell + cell_bytes);
            next = settle_if_many(marker, next);
        }
    }
    marker->candidate_count = (size_t)(next - marker->candidates);
}

/* Of an object whose layout is a length, only what lies in the range is scanned. */
static void scan_cell(struct marker *marker, const struct span *span, char *cell, const char *start,
                      const char *end)
{
    if ((*mark_of(cell) & AGE_BITS) != MARK_REACHED)
        return;
    uintptr_t layout = kind_layout(span->kind, span->cell_bytes);
    const char *cell_end = cell + min_size(round_down(layout, sizeof layout), span->cell_bytes);
    if ((layout & LAYOUT_TAG_MASK) == LAYOUT_LENGTH)
        scan_range(marker, cell > start ? cell : start, cell_end < end ? cell_end : end);
    else
        marker_scan_object(marker, cell);
}

/* Whole pages of one block. */
static void scan_pages(struct marker *marker, const char *start, size_t bytes)
{
    const struct span *span = span_of(start);
    const char *end = start + bytes;
    const char *cells_end = span_start(span) + span_cells(span) * span->cell_bytes;
    char *cell = cell_around(start);
    if (span->shape == SHAPE_BY_LAYOUT) {
        for (; cell && cell < end && cell < cells_end; cell += span->cell_bytes)
            scan_cell(marker, span, cell, start, end);
        return;
    }
    if (cell && cell < start)
        scan_cell(marker, span, cell, start, end);
    scan_lines(marker, span->cell_bytes, start, end);
}

static char *address_of(size_t block)
{
    return space.base + block * BLOCK_BYTES;
}

static bool needs_scanning(size_t block)
{
    return span_is_watched(span_of(address_of(block)));
}

static void scan_blocks_with(struct marker *marker, unsigned state)
{
    FOR_EACH_BLOCK_WITH(block, state)
    if (needs_scanning(block))
        scan_pages(marker, address_of(block), BLOCK_BYTES);
}

static void scan_written_part(struct marker *marker, size_t block, const char *start, size_t bytes)
{
    uint8_t *state = &space.generations[block];
    if (!(*state & STICKY_PROTECTED) || !needs_scanning(block))
        return;
    if (bytes < HOT_BLOCK_BYTES) {
        scan_pages(marker, start, bytes);
        *state |= STICKY_WRITTEN;
        return;
    }
    scan_pages(marker, address_of(block), BLOCK_BYTES);
    *state = (*state & STICKY_OF_SPAN) | STICKY_EXPOSED | HOT_REST;
}

static void scan_written(char *start, char *end, void *marker)
{
    for (size_t bytes; start < end; start += bytes) {
        size_t block = space_offset(start) >> BLOCK_SHIFT;
        bytes = min_size((size_t)(end - start), (size_t)(address_of(block + 1) - start));
        scan_written_part(marker, block, start, bytes);
    }
}

static bool scan_written_pages(struct marker *marker)
{
    size_t first = sticky_find_block(0, STICKY_PROTECTED);
    size_t end = space.bytes >> BLOCK_SHIFT;
    while (end > first && !(space.generations[end - 1] & STICKY_PROTECTED))
        end--;
    return written_check() && written_peek(address_of(first), address_of(end), scan_written, marker);
}

void elders_scan(struct marker *marker)
{
    rescan_procedures(marker);
    scan_blocks_with(marker, STICKY_EXPOSED);
    /* A callback can clear an old object's mark after the scavenge has been decided on. */
    if (sticky.needs_global || !scan_written_pages(marker))
        scan_blocks_with(marker, STICKY_PROTECTED);
}
