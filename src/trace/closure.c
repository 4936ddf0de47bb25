#include "trace/closure.h"

#include "trace/worklist.h"

static bool drain_alone(struct marker *leader)
{
    do {
        if (!marker_drain(leader))
            return false;
    } while (worklist_take(leader));
    return true;
}

static void drain_together(struct marker *leader)
{
    worklist_open();
    do
        marker_drain(leader);
    while (worklist_await_as_leader(leader));
}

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
            if (!drain_alone(leader))
                return false;
        }
    }
    return true;
}

bool closure_complete(struct marker *leader, bool parallel)
{
    if (parallel)
        drain_together(leader);
    else if (!drain_alone(leader))
        return false;
    /* A pass that marks nothing new has dropped no object, even if it has overflowed. */
    for (size_t before = SIZE_MAX, reached; marker_take_overflow() && (reached = count_reached()) != before;
         before = reached)
        if (!rescan_marked_objects(leader))
            return false;
    return true;
}
