#include "trace/closure.h"

#include "trace/worklist.h"

static size_t count_reached(void)
{
    size_t count = 0;
    FOR_EACH_SPAN (span)
        FOR_EACH_CELL (cell, span)
            count += (*mark_of(cell) & MARK_REACHED) != 0;
    return count;
}

/* Slow, but needs no memory. */
static bool rescan_marked_objects(struct marker *leader)
{
    FOR_EACH_SPAN (span) {
        if (span->shape == SHAPE_POINTER_FREE || !span->has_marks)
            continue;
        FOR_EACH_CELL (cell, span) {
            if ((*mark_of(cell) & (MARK_REACHED | MARK_UNSCANNED)) != MARK_REACHED)
                continue;
            marker_scan_object(leader, cell);
            if (!worklist_drain_alone(leader, marker_drain))
                return false;
        }
    }
    return true;
}

bool closure_complete(struct marker *leader, bool parallel)
{
    if (parallel)
        worklist_drain_together(leader, marker_drain);
    else if (!worklist_drain_alone(leader, marker_drain))
        return false;
    /* A pass that marks nothing new has dropped no object, even if it has overflowed. */
    for (size_t before = SIZE_MAX, reached; marker_take_overflow() && (reached = count_reached()) != before;
         before = reached)
        if (!rescan_marked_objects(leader))
            return false;
    return true;
}
