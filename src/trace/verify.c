#include "trace/verify.h"

#include "heap/bin.h"
#include "heap/sticky.h"
#include "os/output.h"
#include "trace/marker.h"
#include "trace/mutator.h"
#include "trace/roots.h"
#include "trace/verify_pages.h"

#define EXPECT(condition, ...)                                                                               \
    do {                                                                                                     \
        if (UNLIKELY(!(condition)))                                                                          \
            os_fatal("verify: " __VA_ARGS__);                                                                \
    } while (0)

static void check_unwritten(const char *start, size_t bytes, bool poisoned)
{
    const uintptr_t poison = UINTPTR_MAX / UINT8_MAX * POISON_BYTE;
    for (const uintptr_t *word = (const uintptr_t *)start; (const char *)word < start + bytes; word++)
        EXPECT(!*word || (poisoned && *word == poison), "freed memory at %p was overwritten with %#lx",
               (const void *)word, (unsigned long)*word);
}

static void check_free_block(size_t block)
{
    const char *start = space.base + block * BLOCK_BYTES;
    const struct span *span = &space.spans[block];
    EXPECT(!span->cell_bytes && !span->blocks_from_head, "free block %p is part of a span", start);
    if (!block_is_dirty(block))
        return;
    const uint8_t *marks_end = mark_of(start + BLOCK_BYTES);
    EXPECT(cpu_find_nonzero(mark_of(start), marks_end) == marks_end, "free block %p has marks", start);
    if (heap_settings.poison)
        check_unwritten(start, BLOCK_BYTES, true);
}

static void check_cell(const struct span *span, const char *cell)
{
    const uint8_t *mark = mark_of(cell);
    EXPECT(*mark == MARK_NEW ||
               (span->has_marks && (*mark == (span->shape | MARK_SURVIVOR) ||
                                    (sticky.has_ages && *mark == (span->shape | MARK_REACHED)) ||
                                    *mark == MARK_FREED || *mark == MARK_UNMARKED)),
           "cell %p has the mark %#x", cell, *mark);
    EXPECT(!sticky.has_ages || !cell_is_dead(span, cell) ||
               space.generations[span_block(span)] & STICKY_YOUNG,
           "the young object %p is not in a young span", cell);
    const uint8_t *marks_end = mark_of(cell + min_size(span->cell_bytes, LARGEST_SMALL_BYTES));
    EXPECT(cpu_find_nonzero(mark + 1, marks_end) == marks_end, "cell %p has a mark inside it", cell);
    if (heap_settings.poison && !cell_is_allocated(span, cell))
        check_unwritten(cell, span->cell_bytes, true);
}

static void check_span(const struct span *span)
{
    const char *start = span_start(span);
    EXPECT(span->kind < kinds.count && span->size_class <= SIZE_CLASS_LARGE, "span %p is damaged", start);
    EXPECT(span->size_class == SIZE_CLASS_LARGE ||
               span->cell_bytes == size_classes[span->size_class].cell_bytes,
           "span %p has the wrong cell size", start);
    for (size_t i = 0; i < span_blocks(span); i++)
        EXPECT(span[i].blocks_from_head == i && !block_is_free(span_block(span) + i),
               "span %p does not own its block %zu", start, i);
    FOR_EACH_CELL (cell, span)
        check_cell(span, cell);
}

static void check_blocks(void)
{
    size_t used = 0;
    size_t dirty_free = 0;
    FOR_EACH_SPAN (span) {
        check_span(span);
        used += span_blocks(span);
    }
    for (size_t block = 0; block < space.bytes / BLOCK_BYTES; block++) {
        if (!block_is_free(block))
            continue;
        check_free_block(block);
        dirty_free += block_is_dirty(block);
    }
    /* A fork can catch another thread between taking a large object's blocks and describing them. */
    EXPECT(used <= block_counts.used && block_counts.used <= block_counts.capacity &&
               dirty_free == block_counts.dirty_free,
           "%zu blocks are used and %zu free and dirty, but the counts say %zu and %zu", used, dirty_free,
           block_counts.used, block_counts.dirty_free);
}

static void check_unused_cell(const char *cell, size_t kind, size_t size_class)
{
    EXPECT(cell_around(cell) == cell && span_of(cell)->kind == kind &&
               span_of(cell)->size_class == size_class,
           "a free list leads to %p, which is not one of its cells: freed memory was overwritten", cell);
}

static void check_list(const char *cell, size_t kind, size_t size_class)
{
    size_t cell_bytes = size_classes[size_class].cell_bytes;
    for (size_t bytes = 0; cell; cell = *(const char *const *)cell) {
        check_unused_cell(cell, kind, size_class);
        bytes += cell_bytes;
        EXPECT(bytes <= LIST_LIMIT_BYTES, "%p was freed twice", cell);
        if (kinds.entries[kind].cleared)
            check_unwritten(cell + GRANULE_BYTES, cell_bytes - GRANULE_BYTES, false);
    }
}

static void check_allocator(const struct allocator *allocator)
{
    FOR_EACH_OPEN_BIN (allocator, kind, size_class) {
        const struct bin *bin = &allocator->bins[kind][size_class];
        for (const char *cell = bin->cursor; cell != bin->limit; cell += bin->cell_bytes) {
            check_unused_cell(cell, kind, size_class);
            if (kinds.entries[kind].cleared)
                check_unwritten(cell, bin->cell_bytes, false);
        }
        check_list(bin->list, kind, size_class);
    }
}

void verify_before_marking(void)
{
    check_blocks();
    FOR_EACH_MUTATOR (mutator)
        check_allocator(&mutator->allocator);
    for (size_t kind = 0; kind < kinds.count; kind++)
        for (size_t size_class = 0; size_class < SIZE_CLASS_COUNT; size_class++)
            for (const struct spilled_list *list = heap.supplies[kind][size_class].spilled; list;
                 list = spilled_next(list))
                check_list((const char *)list, kind, size_class);
}

/* A word that a concurrent cycle has scanned may have pointed to a free cell then, and to a new object now.
 */
static bool excuses_new_objects;

READS_CONSERVATIVELY static void check_pointer(const char *const *slot)
{
    const char *cell = cell_around(*slot);
    if (cell && excuses_new_objects && *mark_of(cell) == MARK_NEW)
        return;
    if (cell && sticky.is_scavenging && verify_page_is_unchanged(slot))
        return;
    EXPECT(!cell || !mark_rules_allow((size_t)(*slot - cell)) || !cell_is_dead(span_of(cell), cell),
           "the word at %p points to %p, which was not marked", (const void *)slot, cell);
}

/* Procedures and indirect layouts are the program's own knowledge, which cannot be checked. */
static void check_object(const struct span *span, const char *object)
{
    uintptr_t layout = kind_layout(span->kind, span->cell_bytes);
    const char *const *slots = (const char *const *)object;
    size_t count = span->cell_bytes / sizeof *slots;
    if ((layout & LAYOUT_TAG_MASK) == LAYOUT_LENGTH)
        for (size_t i = 0; i < min_size(count, layout / sizeof *slots); i++)
            check_pointer(&slots[i]);
    if ((layout & LAYOUT_TAG_MASK) == LAYOUT_BITMAP)
        for (size_t i = 0; i < min_size(count, 64 - LAYOUT_TAG_BITS); i++)
            if (layout << i >> 63)
                check_pointer(&slots[i]);
}

static void check_range(const char *start, const char *end, void *unused)
{
    (void)unused;
    for (start = (const char *)round_up((uintptr_t)start, sizeof start); start + sizeof start <= end;
         start += sizeof start)
        check_pointer((const char *const *)start);
}

/* The collector may be running on a fiber whose stack is a root, and then keeps changing it. */
static void check_root_range(const char *start, const char *end, void *own_frame)
{
    if ((const char *)own_frame < start || (const char *)own_frame >= end)
        check_range(start, end, NULL);
}

void verify_after_marking(bool was_concurrent)
{
    char *own_frame = __builtin_frame_address(0);
    excuses_new_objects = false;
    roots_visit_registered(check_root_range, own_frame);
    excuses_new_objects = was_concurrent;
    FOR_EACH_SPAN (span) {
        FOR_EACH_CELL (cell, span) {
            EXPECT(!kinds.entries[span->kind].uncollectable || !cell_is_dead(span, cell),
                   "the uncollectable object %p was not marked", cell);
            if ((*mark_of(cell) & (MARK_REACHED | MARK_UNSCANNED)) == MARK_REACHED &&
                (size_t)(own_frame - cell) >= span->cell_bytes)
                check_object(span, cell);
        }
    }
}

void verify_after_sweeping(void)
{
    check_blocks();
    FOR_EACH_SPAN (span) {
        size_t free_cells = 0;
        FOR_EACH_CELL (cell, span)
            free_cells += !cell_is_allocated(span, cell);
        EXPECT(free_cells == span->free_cells && (free_cells < span_cells(span) || sticky.is_scavenging),
               "span %p has %zu free cells, but its count says %u", span_start(span), free_cells,
               span->free_cells);
    }
}

void verify_free(const struct allocator *allocator, const char *object)
{
    EXPECT(space_offset(object) < space.bytes, "%p was freed, but is not in the heap", object);
    const struct span *span = span_of(object);
    EXPECT(span->cell_bytes, "%p was freed twice, or after it had been collected", object);
    EXPECT(cell_around(object) == object, "%p was freed, but is not the start of an object", object);
    EXPECT(cell_is_allocated(span, object), "%p was freed twice, or after it had been collected", object);
    if (span->size_class == SIZE_CLASS_LARGE)
        return;
    for (void *const *cell = allocator->bins[span->kind][span->size_class].list; cell; cell = *cell) {
        check_unused_cell((const char *)cell, span->kind, span->size_class);
        EXPECT((const char *)cell != object, "%p was freed twice", object);
    }
}
