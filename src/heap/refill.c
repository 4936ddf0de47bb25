/* Lazy sweeping: a thread finds the free cells of a span as it needs them. */
#include "heap/bin.h"

/* Moves the span's frontier past surviving cells, and finds where the free ones after them end. */
static bool find_run(struct bin *bin)
{
    struct span *span = bin->span;
    if (!span)
        return false;
    if (!span->has_marks) {
        bin->run_end = bin->span_end;
        return span->frontier < bin->span_end;
    }
    const uint8_t *marks = mark_of(span_start(span));
    const uint8_t *end = marks + (bin->span_end >> GRANULE_SHIFT);
    const uint8_t *mark = marks + (span->frontier >> GRANULE_SHIFT);
    while (mark < end && *mark)
        mark += bin->cell_bytes >> GRANULE_SHIFT;
    span->frontier = (uint32_t)(mark - marks) << GRANULE_SHIFT;
    bin->run_end = (uint32_t)(cpu_find_nonzero(mark, end) - marks) << GRANULE_SHIFT;
    return mark < end;
}

static bool take_span(struct allocator *allocator, struct bin *bin, unsigned kind, unsigned size_class)
{
    lock_acquire(&heap.lock);
    allocator_report(allocator);
    bin->span = heap_take_span(kind, size_class);
    lock_release(&heap.lock);
    if (!bin->span)
        return false;
    bin->span_end = span_cells(bin->span) * bin->cell_bytes;
    bin->run_end = bin->span->frontier;
    return true;
}

/* Claims the next free cells that lie side by side, a window's worth at most. They are not cleared.
 * Returns their size, or 0 at the end of the span. */
ALWAYS_INLINE size_t claim_cells(struct bin *bin, char **start)
{
    if ((!bin->span || bin->span->frontier == bin->run_end) && !find_run(bin))
        return 0;
    struct span *span = bin->span;
    size_t bytes = min_size(bin->run_end - span->frontier, bin->window_bytes);
    *start = span_start(span) + span->frontier;
    span->frontier += (uint32_t)bytes;
    return bytes;
}

void *allocator_refill(struct allocator *allocator, unsigned kind, unsigned size_class)
{
    struct bin *bin = bin_open(allocator, kind, size_class);
    void *cell;
    while (!bin_take(bin, &cell)) {
        char *start;
        size_t bytes = claim_cells(bin, &start);
        if (bytes) {
            if (bin->span->cleared && !bin->span->zeroed)
                memset(start, 0, bytes);
            bin->cursor = start;
            bin->limit = start + bytes;
            allocator->unreported_bytes += (ptrdiff_t)bytes;
        } else if (!bin_adopt_list(allocator, bin, &heap.supplies[kind][size_class]) &&
                   !take_span(allocator, bin, kind, size_class)) {
            return NULL;
        }
    }
    return cell;
}

/* Links the cells in address order after *tail, and returns the last one's link, which is NULL. */
static void **link_cells(void **tail, char *start, size_t bytes, size_t cell_bytes, bool clear)
{
    if (clear && cell_bytes > GRANULE_BYTES)
        memset(start, 0, bytes);
    *tail = start;
    char *last = start + bytes - cell_bytes;
    for (char *cell = start; cell < last; cell += cell_bytes)
        cpu_store_word_and_zero(cell, (uintptr_t)(cell + cell_bytes));
    cpu_store_word_and_zero(last, 0);
    return (void **)last;
}

void *allocator_take_batch(struct allocator *allocator, unsigned kind, unsigned size_class)
{
    struct bin *bin = bin_open(allocator, kind, size_class);
    void *batch = NULL;
    void **tail = &batch;
    size_t batch_bytes = 0;
    while (batch_bytes < bin->window_bytes) {
        char *start;
        size_t bytes = claim_cells(bin, &start);
        if (bytes) {
            tail = link_cells(tail, start, bytes, bin->cell_bytes, bin->span->cleared && !bin->span->zeroed);
            batch_bytes += bytes;
        } else if (bin->list || bin_adopt_list(allocator, bin, &heap.supplies[kind][size_class])) {
            *tail = bin->list;
            bin->list = NULL;
            bin->list_room_bytes = LIST_LIMIT_BYTES;
            break;
        } else if (!take_span(allocator, bin, kind, size_class)) {
            break;
        }
    }
    allocator->unreported_bytes += (ptrdiff_t)batch_bytes;
    return batch;
}
