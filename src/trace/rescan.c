#include "trace/rescan.h"

#include "heap/sticky.h"
#include "heap/written.h"
#include "os/buffer.h"
#include "os/cpu.h"
#include "trace/mark_stack.h"

#include <stdatomic.h>

/* One bit for each page. So many pages are some tens of microseconds of work. */
typedef uint16_t page_group;

enum {
    GROUP_PAGES = 16,
    /* Another system call costs about as much as passing over this much. */
    LONGEST_BRIDGED_BYTES = 8 * BLOCK_BYTES,
    LINE_MARKS = 64,
};

static struct {
    struct buffer groups;
    size_t group_count;
    atomic_size_t next_group;
    size_t protected_bytes; /* from the heap's start */
} rescan;

static page_group *groups(void)
{
    return rescan.groups.data;
}

static bool is_watched(const struct span *span)
{
    return span->has_marks && span_is_watched(span);
}

static bool take_range(char *start, char *end, os_dirty_visitor *visit, void *context)
{
    if (start == end)
        return true;
    rescan.protected_bytes = max_size(rescan.protected_bytes, space_offset(end));
    return written_take(start, end, visit, context);
}

/* A span without marks is left open, so that filling it costs no faults. If it gets some, all of it counts
 * as written. */
static bool take_watched_spans(os_dirty_visitor *visit, void *context)
{
    if (!written_check())
        return false;
    char *start = space.base;
    char *end = start;
    FOR_EACH_SPAN (span) {
        if (!is_watched(span))
            continue;
        if (span_start(span) > end + LONGEST_BRIDGED_BYTES) {
            if (!take_range(start, end, visit, context))
                return false;
            start = span_start(span);
        }
        end = span_start(span) + span_blocks(span) * BLOCK_BYTES;
    }
    return take_range(start, end, visit, context);
}

void rescan_begin(void)
{
    /* A failure lasts, and so shows at the next taking. */
    take_watched_spans(NULL, NULL);
}

static void note_pages(char *start, char *end, void *pages)
{
    for (size_t page = space_offset(start) / OS_PAGE_BYTES; page < space_offset(end) / OS_PAGE_BYTES; page++)
        groups()[page / GROUP_PAGES] |= (page_group)(1U << page % GROUP_PAGES);
    *(size_t *)pages += (size_t)(end - start) / OS_PAGE_BYTES;
}

bool rescan_take_written(size_t *pages)
{
    size_t count = space.bytes / OS_PAGE_BYTES / GROUP_PAGES;
    if (!buffer_reserve(&rescan.groups, count * sizeof(page_group)))
        return false;
    bool is_whole = take_watched_spans(note_pages, pages);
    rescan.group_count = min_size(count, rescan.protected_bytes / OS_PAGE_BYTES / GROUP_PAGES + 1);
    atomic_store(&rescan.next_group, 0);
    return is_whole;
}

/* The new mark drops a census's stamp, and ends the program's leave to keep the cell unscanned. */
static void push_object(struct marker *marker, const struct span *span, const char *cell, const char *page)
{
    *mark_of(cell) = span->shape | MARK_REACHED;
    uintptr_t layout = kind_layout(span->kind, span->cell_bytes);
    if (span->shape != SHAPE_BY_LAYOUT || (layout & LAYOUT_TAG_MASK) != LAYOUT_LENGTH) {
        *marker->top++ = make_entry((uintptr_t)cell, span->shape);
        return;
    }
    uintptr_t start = max_size((uintptr_t)cell, (uintptr_t)page);
    uintptr_t end =
        min_size((uintptr_t)cell + min_size(layout, span->cell_bytes), (uintptr_t)page + OS_PAGE_BYTES);
    marker->scanned_bytes += excess(end, start);
    if (start < end)
        *marker->top++ = make_entry(start, ENTRY_RANGE | (end - start) / sizeof(uintptr_t));
}

/* Another thread may be making a span here. Whatever is marked in that is scanned after this anyway. */
static void push_page(struct marker *marker, const char *page)
{
    const struct span *span = span_of(page);
    if (!is_watched(span))
        return;
    const char *first = cell_around(page);
    if (first && first < page && (*mark_of(first) & MARK_REACHED))
        push_object(marker, span, first, page);
    for (const char *line = page; line < page + OS_PAGE_BYTES; line += LINE_MARKS * GRANULE_BYTES)
        for (uint64_t reached = cpu_matching_bytes(mark_of(line), MARK_REACHED, MARK_REACHED); reached;
             reached &= reached - 1)
            push_object(marker, span, line + (size_t)__builtin_ctzll(reached) * GRANULE_BYTES, page);
    mark_stack_make_room(marker);
}

bool rescan_is_pending(void)
{
    return atomic_load_explicit(&rescan.next_group, memory_order_relaxed) <
           __atomic_load_n(&rescan.group_count, __ATOMIC_RELAXED);
}

bool rescan_push_some(struct marker *marker)
{
    while (rescan_is_pending()) {
        size_t index = atomic_fetch_add(&rescan.next_group, 1);
        if (index >= rescan.group_count || !groups()[index])
            continue;
        for (unsigned pages = groups()[index]; pages; pages &= pages - 1)
            push_page(marker,
                      space.base + (index * GROUP_PAGES + (size_t)__builtin_ctz(pages)) * OS_PAGE_BYTES);
        groups()[index] = 0;
        return true;
    }
    return false;
}

bool rescan_may_need_procedures(void)
{
    for (unsigned kind = 0; kind < kinds.count; kind++)
        if (layout_needs_pause(kinds.entries[kind].layout))
            return true;
    return false;
}

void rescan_procedures(struct marker *marker)
{
    if (!rescan_may_need_procedures())
        return;
    FOR_EACH_SPAN (span) {
        if (!span->has_marks || !layout_needs_pause(kinds.entries[span->kind].layout))
            continue;
        FOR_EACH_CELL (cell, span)
            if ((*mark_of(cell) & (MARK_REACHED | MARK_UNSCANNED)) == MARK_REACHED)
                marker_scan_object(marker, cell);
    }
}

size_t rescan_hand_over_protection(void)
{
    size_t bytes = rescan.protected_bytes;
    rescan.protected_bytes = 0;
    return bytes;
}

void rescan_end(void)
{
    if (rescan_is_pending())
        buffer_free(&rescan.groups);
    rescan.group_count = 0;
    if (rescan.protected_bytes && written_check())
        written_unprotect(space.base, space.base + rescan.protected_bytes);
    rescan.protected_bytes = 0;
}
