/* Marks and the mark stack, as root callbacks and heap walkers see them. */
#include "boehm/door.h"
#include "heap/sticky.h"
#include "policy/collector.h"
#include "trace/slices.h"

void GC_push_all(void *start, void *end)
{
    if (current_marker)
        marker_push_range(current_marker, start, end);
}

void GC_push_conditional(void *start, void *end, int all)
{
    (void)all;
    GC_push_all(start, end);
}

void GC_push_all_eager(void *start, void *end)
{
    if (current_marker && start && end)
        marker_scan_stack(current_marker, start, end);
}

/* The cell around the address, once its mark shows everything that the program has pushed eagerly. */
static const char *settled_cell(const void *address)
{
    if (current_marker)
        marker_settle(current_marker);
    return cell_around(address);
}

/* A walk of the heap's graph runs the program's callbacks too, and must leave every mark as it is. */
static bool is_observed(void)
{
    return current_marker && current_marker->observer;
}

/* During marking: reached so far. Otherwise: that, or lived through the last cycle. */
static bool is_marked(const struct span *span, const char *cell)
{
    unsigned mark = *mark_of(cell);
    if (is_observed() && !kinds.entries[span->kind].uncollectable)
        return current_marker->observer->has_reached(cell);
    if (kinds.entries[span->kind].uncollectable)
        return mark != MARK_UNMARKED && cell_is_allocated(span, cell);
    return mark & (current_marker ? MARK_REACHED : MARK_SURVIVOR | MARK_REACHED);
}

int GC_is_marked(const void *object)
{
    const char *cell = settled_cell(object);
    return cell && is_marked(span_of(cell), cell);
}

/* A later pause may find the object in ordinary use, and must not take it for scanned. */
static void keep_for_open_cycle(struct span *span, const char *cell)
{
    if (layout_needs_pause(kinds.entries[span->kind].layout)) {
        cell_set_mark(span, cell, span->shape | MARK_REACHED);
        return;
    }
    marker_mark(current_marker, (uintptr_t)cell);
    marker_settle(current_marker);
}

static void set_mark(const void *object)
{
    const char *cell = settled_cell(object);
    if (!cell || !cell_is_dead(span_of(cell), cell))
        return;
    struct span *span = span_of(cell);
    if (is_observed())
        marker_mark(current_marker, (uintptr_t)cell);
    else if (current_marker && slices_are_open())
        keep_for_open_cycle(span, cell);
    else if (current_marker)
        cell_keep(span, cell);
    else
        cell_set_mark(span, cell, span->shape | MARK_SURVIVOR);
}

/* Neither a concurrent cycle nor a scavenge would come back to what counts as reached. */
static void clear_mark(const void *object)
{
    const char *cell = settled_cell(object);
    if (!cell || is_observed() || !cell_is_allocated(span_of(cell), cell))
        return;
    bool is_reached = *mark_of(cell) & MARK_REACHED;
    if (is_reached && (slices_are_open() || sticky.is_scavenging))
        return;
    sticky.needs_global |= is_reached && sticky.has_ages;
    cell_set_mark(span_of(cell), cell, MARK_UNMARKED);
    sticky_note_unmarked(span_of(cell));
}

static void change_mark(void (*change)(const void *object), const void *object)
{
    if (current_marker || !collector.policy || !collector.policy->overlap) {
        change(object);
        return;
    }
    collector_lock();
    slices_exclude();
    change(object);
    slices_admit();
    collector_unlock();
}

void GC_set_mark_bit(const void *object)
{
    change_mark(set_mark, object);
}

void GC_clear_mark_bit(const void *object)
{
    change_mark(clear_mark, object);
}

void GC_enumerate_reachable_objects_inner(GC_reachable_object_proc visit, void *context)
{
    FOR_EACH_SPAN (span)
        FOR_EACH_CELL (cell, span)
            if (is_marked(span, cell))
                visit(cell, span->cell_bytes, context);
}
