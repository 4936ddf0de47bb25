#include "policy/pace.h"

#include "os/clock.h"

/* Scavenges come too quickly to judge by one. */
#define SHORTEST_WINDOW_NS (5 * NS_PER_MS)

enum {
    /* The stretch is a fraction of this, from a quarter to 64 times. */
    STRETCH_UNIT = 64,
    LEAST_STRETCH = STRETCH_UNIT / 4,
    MOST_STRETCH = STRETCH_UNIT * 64,
    /* It stays as it is while the ratio is between the wanted one and this many times that. */
    AMPLE_FACTOR = 2,
};

struct window {
    uint64_t start_ns;
    uint64_t collection_ns;
};

struct pace pace;

static struct window since_global, since_review;
static size_t stretch = STRETCH_UNIT;

static void review_stretch(uint64_t program_ns, uint64_t collection_ns)
{
    if (program_ns < collection_ns * pace.wanted_ratio)
        stretch = min_size(stretch + stretch / 2, MOST_STRETCH);
    else if (program_ns > collection_ns * pace.wanted_ratio * AMPLE_FACTOR)
        stretch = max_size(stretch - stretch / 4, LEAST_STRETCH);
}

void pace_note_cycle(const struct cycle_record *cycle)
{
    since_global.collection_ns += cycle->end_ns - cycle->start_ns;
    since_review.collection_ns += cycle->end_ns - cycle->start_ns;
    if (cycle->type == CYCLE_GLOBAL) {
        pace.collection_percent =
            (unsigned)(since_global.collection_ns * 100 / max_size(cycle->end_ns - since_global.start_ns, 1));
        since_global = (struct window){cycle->end_ns, 0};
    }
    uint64_t window_ns = cycle->end_ns - since_review.start_ns;
    if (cycle->type != CYCLE_GLOBAL && window_ns < SHORTEST_WINDOW_NS)
        return;
    if (pace.wanted_ratio)
        review_stretch(window_ns - since_review.collection_ns, since_review.collection_ns);
    since_review = (struct window){cycle->end_ns, 0};
}

size_t pace_stretch(size_t bytes)
{
    return bytes * stretch / STRETCH_UNIT;
}
