/* An allocator's counters, and its part in a collection. */
#include "heap/bin.h"
#include "heap/quota.h"
#include "heap/sticky.h"
#include "heap/tally.h"

/* Freed cells enter a bin too, but the inline path counts them only once, as freed. */
static ptrdiff_t unreported_bytes(const struct allocator *allocator)
{
    return allocator->unreported_bytes +
           (ptrdiff_t)(allocator->freed_bytes - allocator->reported_freed_bytes);
}

void allocator_report(struct allocator *allocator)
{
    ptrdiff_t bytes = unreported_bytes(allocator);
    heap.freed_bytes += allocator->freed_bytes - allocator->reported_freed_bytes;
    allocator->reported_freed_bytes = allocator->freed_bytes;
    /* A debt stays with the thread, so that the heap's count never falls. */
    heap_count_allocation(bytes > 0 ? (size_t)bytes : 0);
    allocator->own_bytes += bytes > 0 ? (size_t)bytes : 0;
    allocator->unreported_bytes = bytes > 0 ? 0 : bytes;
}

size_t allocator_own_bytes(const struct allocator *allocator)
{
    size_t bytes = allocator->own_bytes + (size_t)unreported_bytes(allocator);
    FOR_EACH_OPEN_BIN (allocator, kind, size_class) {
        const struct bin *bin = &allocator->bins[kind][size_class];
        bytes -= (size_t)(bin->limit - bin->cursor) + bin_listed_bytes(bin);
    }
    return bytes;
}

size_t allocator_total_bytes(const struct allocator *allocator)
{
    return heap.allocated_bytes + (allocator ? allocator_own_bytes(allocator) - allocator->own_bytes : 0);
}

size_t allocator_total_freed_bytes(const struct allocator *allocator)
{
    return heap.freed_bytes + (allocator ? allocator->freed_bytes - allocator->reported_freed_bytes : 0);
}

ALWAYS_INLINE void mark_cells(struct allocator *allocator, unsigned bits)
{
    FOR_EACH_OPEN_BIN (allocator, kind, size_class) {
        const struct bin *bin = &allocator->bins[kind][size_class];
        for (char *cell = bin->cursor; cell != bin->limit; cell += bin->cell_bytes)
            cell_set_mark(span_of(cell), cell, span_of(cell)->shape | bits);
        /* The bound ends the walk even if a double free has made a loop. */
        size_t bytes = 0;
        for (void **cell = bin->list; cell && bytes <= LIST_LIMIT_BYTES; cell = *cell) {
            cell_set_mark(span_of(cell), cell, span_of(cell)->shape | bits);
            bytes += bin->cell_bytes;
        }
    }
}

void allocator_keep_cells(struct allocator *allocator)
{
    mark_cells(allocator, MARK_REACHED | MARK_UNSCANNED);
}

void allocator_release_kept_cells(struct allocator *allocator)
{
    mark_cells(allocator, MARK_REACHED);
}

static void give_up_list(void *cell)
{
    while (cell) {
        void *next = *(void **)cell;
        cpu_store_word_and_zero(cell, 0);
        cell_set_mark(span_of(cell), cell, MARK_FREED);
        sticky_note_unmarked(span_of(cell));
        cell = next;
    }
}

void allocator_give_up_cells(struct allocator *allocator)
{
    FOR_EACH_OPEN_BIN (allocator, kind, size_class) {
        struct bin *bin = &allocator->bins[kind][size_class];
        size_t bytes = (size_t)(bin->limit - bin->cursor) + bin_listed_bytes(bin);
        allocator->unreported_bytes -= (ptrdiff_t)bytes;
        if (bin_has_quota(allocator, kind, size_class))
            *quota_of(allocator, kind, size_class) += bytes;
        for (char *cell = bin->cursor; cell != bin->limit; cell += bin->cell_bytes)
            cell_set_mark(span_of(cell), cell, MARK_FREED);
        give_up_list(bin->list);
        bin->cursor = bin->limit = bin->list = NULL;
        bin->list_room_bytes = LIST_LIMIT_BYTES;
    }
}

void allocator_abandon_refill(struct allocator *allocator)
{
    FOR_EACH_OPEN_BIN (allocator, kind, size_class) {
        struct span *span = allocator->bins[kind][size_class].span;
        if (!span)
            continue;
        span->zeroed = false;
        FOR_EACH_CELL (cell, span)
            if (heap_settings.poison && !cell_is_allocated(span, cell))
                memset(cell, POISON_BYTE, span->cell_bytes);
    }
}

void allocator_give_up_spilled_cells(void)
{
    heap.spilled_bytes = heap.spilled_cells = 0;
    for (unsigned kind = 0; kind < kinds.count; kind++) {
        for (struct supply *supply = heap.supplies[kind]; supply < heap.supplies[kind] + SIZE_CLASS_COUNT;
             supply++) {
            while (supply->spilled) {
                struct spilled_list *list = supply->spilled;
                supply->spilled = spilled_next(list);
                give_up_list(list);
            }
        }
    }
}

/* Roughly, for a span with survivors. */
static size_t unused_bytes(const struct bin *bin)
{
    size_t bytes = excess(bin->span_end, bin->span->frontier);
    return bin->span->free_cells ? bytes * bin->span->free_cells / span_cells(bin->span) : bytes;
}

void allocator_forget_spans(struct allocator *allocator)
{
    FOR_EACH_OPEN_BIN (allocator, kind, size_class) {
        struct bin *bin = &allocator->bins[kind][size_class];
        if (UNLIKELY(tally) && bin->span)
            tally_cells(bin->span, -(ptrdiff_t)unused_bytes(bin));
        bin->span = NULL;
    }
}
