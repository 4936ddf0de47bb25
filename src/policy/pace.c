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

/* What a concurrent cycle takes from the program is its pauses and its share of the work. */
static uint64_t cost_ns(const struct cycle_record *cycle)
{
    return cycle->is_concurrent ? max_size(cycle->total_pause_ns, cycle->main_cpu_ns)
                                : cycle->end_ns - cycle->start_ns;
}

void pace_note_cycle(const struct cycle_record *cycle)
{
    since_global.collection_ns += cost_ns(cycle);
    since_review.collection_ns += cost_ns(cycle);
    /* Its cost is spread over many of the scavenges' windows. */
    if (cycle->is_concurrent)
        since_review = since_global;
    if (cycle->type == CYCLE_GLOBAL) {
        uint64_t elapsed_ns = max_size(cycle->end_ns - since_global.start_ns, 1);
        pace.collection_percent =
            (unsigned)(min_size(since_global.collection_ns, elapsed_ns) * 100 / elapsed_ns);
        since_global = (struct window){cycle->end_ns, 0};
    }
    uint64_t window_ns = cycle->end_ns - since_review.start_ns;
    if (cycle->type != CYCLE_GLOBAL && window_ns < SHORTEST_WINDOW_NS)
        return;
    if (pace.wanted_ratio)
        review_stretch(excess(window_ns, since_review.collection_ns), since_review.collection_ns);
    since_review = (struct window){cycle->end_ns, 0};
}

size_t pace_stretch(size_t bytes)
{
    return bytes * stretch / STRETCH_UNIT;
}
