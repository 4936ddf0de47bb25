/* Lazy sweeping: a thread finds the free cells of a span as it needs them. */
#include "heap/bin.h"
#include "heap/sticky.h"

/* Larger cells are few enough to be found one run at a time. */
enum {
    LARGEST_GATHERED_BYTES = 256
};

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
    heap_lock();
    allocator_report(allocator);
    bin->span = heap_take_span(kind, size_class);
    heap_unlock();
    if (!bin->span)
        return false;
    bin->span_end = span_cells(bin->span) * bin->cell_bytes;
    bin->run_end = bin->span->frontier;
    return true;
}

/* Finds the next free cells that lie side by side, up to `most_bytes`, a whole number of cells.
 * Returns their size, or 0 at the end of the span. */
ALWAYS_INLINE size_t next_run(struct bin *bin, size_t most_bytes, char **start)
{
    if ((!bin->span || bin->span->frontier >= bin->run_end) && !find_run(bin))
        return 0;
    struct span *span = bin->span;
    size_t bytes = min_size(bin->run_end - span->frontier, most_bytes);
    *start = span_start(span) + span->frontier;
    return bytes;
}

/* Only once they have been cleared: a forked child would take what they held for dead objects. */
ALWAYS_INLINE void claim_run(struct bin *bin, size_t bytes)
{
    SIGNAL_FENCE();
    bin->span->frontier += (uint32_t)bytes;
}

/* A list under construction, in address order. */
struct chain {
    void **tail;
    size_t bytes;
};

/* Whether the next free cells lie between survivors, in runs too short to be worth finding one by one. */
static bool is_scattered(const struct bin *bin)
{
    const struct span *span = bin->span;
    return span && span->has_marks && bin->cell_bytes <= LARGEST_GATHERED_BYTES &&
           span->frontier >= bin->run_end && span->frontier < bin->span_end &&
           ~cpu_zero_bytes(mark_of(span_start(span) + span->frontier));
}

/* Claims, clears and links a window's worth of scattered cells, or what the span has left. */
static struct chain gather_cells(struct bin *bin, struct chain chain)
{
    struct span *span = bin->span;
    char *start = span_start(span);
    size_t cell_bytes = bin->cell_bytes;
    size_t cleared_bytes = span->cleared ? cell_bytes : GRANULE_BYTES;
    size_t offset = span->frontier;
    for (; offset < bin->span_end && chain.bytes < bin->window_bytes; offset += bin->group_bytes) {
        uint64_t free = cpu_zero_bytes(mark_of(start + offset)) & bin->group_cells;
        size_t granules_left = (bin->span_end - offset) / GRANULE_BYTES;
        if (granules_left < 64)
            free &= (UINT64_C(1) << granules_left) - 1;
        for (; free; free &= free - 1) {
            char *cell = start + offset + (size_t)__builtin_ctzll(free) * GRANULE_BYTES;
            cpu_clear_vectors(cell, cell + cleared_bytes);
            *chain.tail = cell;
            chain.tail = (void **)cell;
            chain.bytes += cell_bytes;
        }
    }
    span->frontier = (uint32_t)min_size(offset, bin->span_end);
    return chain;
}

/* False at the end of the span. The bin is empty. */
static bool fill_from_span(struct allocator *allocator, struct bin *bin)
{
    if (is_scattered(bin)) {
        size_t bytes = gather_cells(bin, (struct chain){&bin->list, 0}).bytes;
        bin->list_room_bytes -= (uint32_t)bytes;
        allocator->unreported_bytes += (ptrdiff_t)bytes;
        return bytes != 0;
    }
    char *start;
    size_t bytes = next_run(bin, bin->window_bytes, &start);
    if (!bytes)
        return false;
    if (bin->span->cleared && !bin->span->zeroed)
        memset(start, 0, bytes);
    claim_run(bin, bytes);
    bin->cursor = start;
    bin->limit = start + bytes;
    allocator->unreported_bytes += (ptrdiff_t)bytes;
    return true;
}

void *allocator_refill(struct allocator *allocator, unsigned kind, unsigned size_class)
{
    struct bin *bin = bin_open(allocator, kind, size_class);
    void *cell;
    while (!bin_take(bin, &cell))
        if (!fill_from_span(allocator, bin) &&
            !bin_adopt_list(allocator, bin, &heap.supplies[kind][size_class]) &&
            !take_span(allocator, bin, kind, size_class))
            return NULL;
    return cell;
}

static struct chain link_run(struct chain chain, char *start, size_t bytes, size_t cell_bytes, bool clear)
{
    if (clear && cell_bytes > GRANULE_BYTES)
        memset(start, 0, bytes);
    *chain.tail = start;
    char *last = start + bytes - cell_bytes;
#pragma GCC unroll 4
    for (char *cell = start; cell < last; cell += cell_bytes)
        cpu_store_word_and_zero(cell, (uintptr_t)(cell + cell_bytes));
    cpu_store_word_and_zero(last, 0);
    return (struct chain){(void **)last, chain.bytes + bytes};
}

/* The program takes objects from a batch without calling us, so the next one is fetched now. */
static void prefetch(const char *start, size_t bytes)
{
    for (const char *line = start; line < start + bytes; line += CPU_LINE_BYTES)
        __builtin_prefetch(line);
}

void *allocator_take_batch(struct allocator *allocator, unsigned kind, unsigned size_class)
{
    struct bin *bin = bin_open(allocator, kind, size_class);
    void *batch = NULL;
    struct chain chain = {&batch, 0};
    while (chain.bytes < bin->batch_bytes) {
        char *start;
        size_t bytes;
        if (is_scattered(bin)) {
            chain = gather_cells(bin, chain);
        } else if ((bytes = next_run(bin, bin->batch_bytes, &start))) {
            chain = link_run(chain, start, bytes, bin->cell_bytes, bin->span->cleared && !bin->span->zeroed);
            claim_run(bin, bytes);
            prefetch(start + bytes, bytes);
        } else if (bin->list || bin_adopt_list(allocator, bin, &heap.supplies[kind][size_class])) {
            if (UNLIKELY(sticky.has_ages))
                sticky_renew_links(bin->list);
            *chain.tail = bin->list;
            bin->list = NULL;
            bin->list_room_bytes = LIST_LIMIT_BYTES;
            break;
        } else if (!take_span(allocator, bin, kind, size_class)) {
            break;
        }
    }
    allocator->unreported_bytes += (ptrdiff_t)chain.bytes;
    return batch;
}
