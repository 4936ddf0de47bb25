/* Explicit freeing, and the free lists that pass between threads. */
#include "heap/bin.h"
#include "heap/large.h"
#include "heap/pools.h"
#include "heap/quota.h"
#include "heap/sticky.h"
#include "heap/tally.h"

void allocator_spill(struct allocator *allocator, unsigned kind, unsigned size_class, void *cells,
                     size_t bytes)
{
    struct supply *supply = &heap.supplies[kind][size_class];
    struct spilled_list *list = cells;
    allocator->unreported_bytes -= (ptrdiff_t)bytes;
    list->room_bytes = LIST_LIMIT_BYTES - bytes;

    heap_lock();
    pools_note_peaks_quickly();
    heap.spilled_bytes += bytes;
    heap.spilled_cells += (uint32_t)bytes / size_classes[size_class].cell_bytes;
    list->next_granule = supply->spilled ? space_offset(supply->spilled) >> GRANULE_SHIFT : 0;
    supply->spilled = list;
    allocator_report(allocator);
    heap_unlock();
}

static void spill_list(struct allocator *allocator, unsigned kind, unsigned size_class)
{
    struct bin *bin = &allocator->bins[kind][size_class];
    void *list = bin->list;
    size_t bytes = bin_listed_bytes(bin);
    if (!list)
        return;
    bin->list = NULL;
    bin->list_room_bytes = LIST_LIMIT_BYTES;
    if (bin_has_quota(allocator, kind, size_class))
        *quota_of(allocator, kind, size_class) += bytes;
    allocator_spill(allocator, kind, size_class, list, bytes);
}

bool bin_adopt_list(struct allocator *allocator, struct bin *bin, struct supply *supply)
{
    if (!__atomic_load_n(&supply->spilled, __ATOMIC_RELAXED))
        return false;
    heap_lock();
    struct spilled_list *list = supply->spilled;
    if (list) {
        supply->spilled = spilled_next(list);
        heap.spilled_bytes -= LIST_LIMIT_BYTES - list->room_bytes;
        heap.spilled_cells -= (LIST_LIMIT_BYTES - (uint32_t)list->room_bytes) / bin->cell_bytes;
    }
    heap_unlock();
    if (!list)
        return false;
    bin->list = list;
    bin->list_room_bytes = list->room_bytes;
    cpu_store_word_and_zero(list, (uintptr_t)list->link);
    allocator->unreported_bytes += (ptrdiff_t)bin_listed_bytes(bin);
    return true;
}

static void free_small(struct allocator *allocator, struct span *span, char *cell)
{
    if (heap_settings.poison) {
        /* Out of use until the next collection, so that a stale pointer finds the poison. */
        memset(cell, POISON_BYTE, span->cell_bytes);
        cell_set_mark(span, cell, MARK_FREED);
        sticky_note_unmarked(span);
        allocator->freed_bytes += span->cell_bytes;
        allocator->unreported_bytes -= (ptrdiff_t)span->cell_bytes;
        return;
    }
    bin_open(allocator, span->kind, span->size_class);
    while (!allocator_try_free(allocator, span, cell))
        spill_list(allocator, span->kind, span->size_class);
    if (bin_has_quota(allocator, span->kind, span->size_class)) {
        size_t *quota = quota_of(allocator, span->kind, span->size_class);
        if (*quota <= span->cell_bytes)
            spill_list(allocator, span->kind, span->size_class);
        *quota -= min_size(span->cell_bytes, *quota - 1);
    }
}

void allocator_free(struct allocator *allocator, char *cell)
{
    struct span *span = span_of(cell);
    if (span->size_class == SIZE_CLASS_LARGE)
        large_free(span);
    else
        free_small(allocator, span, cell);
}

static uint16_t count_free_cells(const struct span *span)
{
    uint16_t count = 0;
    FOR_EACH_CELL (cell, span)
        count += cell >= span_start(span) + span->frontier && *mark_of(cell) == MARK_NEW;
    return count;
}

static void return_span(struct span *span)
{
    span->free_cells = count_free_cells(span);
    if (!span->free_cells)
        return;
    heap_lock();
    heap.taken_bytes = excess(heap.taken_bytes, span->free_cells * span->cell_bytes);
    if (tally)
        tally_cells(span, -(ptrdiff_t)(span->free_cells * span->cell_bytes));
    heap_offer_span(span);
    heap_unlock();
}

/* The cells never held objects, so they count as neither allocated nor freed. */
static void free_window(struct allocator *allocator, struct bin *bin)
{
    for (; bin->cursor != bin->limit; bin->cursor += bin->cell_bytes) {
        allocator->freed_bytes -= bin->cell_bytes;
        free_small(allocator, span_of(bin->cursor), bin->cursor);
    }
}

void allocator_retire(struct allocator *allocator)
{
    FOR_EACH_OPEN_BIN (allocator, kind, size_class) {
        struct bin *bin = &allocator->bins[kind][size_class];
        spill_list(allocator, kind, size_class);
        free_window(allocator, bin);
        spill_list(allocator, kind, size_class);
        if (bin->span)
            return_span(bin->span);
        bin->span = NULL;
    }
    heap_lock();
    allocator_report(allocator);
    heap_unlock();
}
