#include "cli/reading/lanes.h"

/* How many of the lane's spans are still open for this one. */
static unsigned depth_at(const struct lane *lane, const struct timeline_entry *span)
{
    unsigned depth = lane->depth;
    while (depth > 0 && lane->open_ends_ns[depth - 1] <= span->start_ns)
        depth--;
    return depth;
}

static bool fits_inside(const struct lane *lane, const struct timeline_entry *span)
{
    unsigned depth = depth_at(lane, span);
    return span->start_ns >= lane->latest_start_ns && depth > 0 && depth < DEEPEST_LANE &&
           lane->owner == span->owner && span->end_ns <= lane->open_ends_ns[depth - 1];
}

static bool is_free_for(const struct lane *lane, const struct timeline_entry *span)
{
    return span->start_ns >= lane->latest_start_ns && depth_at(lane, span) == 0;
}

static int first_lane(const struct lanes *lanes, const struct timeline_entry *span,
                      bool (*suits)(const struct lane *lane, const struct timeline_entry *span))
{
    for (int index = 0; index < lanes->count; index++)
        if (suits(&lanes->lanes[index], span))
            return index;
    return NO_LANE;
}

int lanes_place(struct lanes *lanes, const struct timeline_entry *span)
{
    int index = first_lane(lanes, span, fits_inside);
    if (index == NO_LANE)
        index = first_lane(lanes, span, is_free_for);
    if (index == NO_LANE && lanes->count == MOST_LANES)
        return NO_LANE;
    if (index == NO_LANE)
        index = lanes->count++;
    struct lane *lane = &lanes->lanes[index];
    lane->depth = depth_at(lane, span);
    lane->open_ends_ns[lane->depth++] = span->end_ns;
    lane->latest_start_ns = span->start_ns;
    lane->owner = span->owner;
    return index;
}
