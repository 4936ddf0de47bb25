/* Marks and the mark stack, as root callbacks and heap walkers see them. */
#include "boehm/door.h"
#include "trace/marker.h"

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

/* During marking: reached so far. Otherwise: lived through the last cycle. */
static bool is_marked(const struct span *span, const char *cell)
{
    unsigned mark = *mark_of(cell);
    if (is_observed() && !kinds.entries[span->kind].uncollectable)
        return current_marker->observer->has_reached(cell);
    if (kinds.entries[span->kind].uncollectable)
        return mark != MARK_UNMARKED && cell_is_allocated(span, cell);
    return mark & (current_marker ? MARK_REACHED : MARK_SURVIVOR);
}

int GC_is_marked(const void *object)
{
    const char *cell = settled_cell(object);
    return cell && is_marked(span_of(cell), cell);
}

void GC_set_mark_bit(const void *object)
{
    const char *cell = settled_cell(object);
    if (!cell || !cell_is_dead(span_of(cell), cell))
        return;
    struct span *span = span_of(cell);
    if (is_observed())
        marker_mark(current_marker, (uintptr_t)cell);
    else if (current_marker)
        cell_keep(span, cell);
    else
        cell_set_mark(span, cell, span->shape | MARK_SURVIVOR);
}

void GC_clear_mark_bit(const void *object)
{
    const char *cell = settled_cell(object);
    if (cell && !is_observed() && cell_is_allocated(span_of(cell), cell))
        cell_set_mark(span_of(cell), cell, MARK_UNMARKED);
}

void GC_enumerate_reachable_objects_inner(GC_reachable_object_proc visit, void *context)
{
    FOR_EACH_SPAN (span)
        FOR_EACH_CELL (cell, span)
            if (is_marked(span, cell))
                visit(cell, span->cell_bytes, context);
}
