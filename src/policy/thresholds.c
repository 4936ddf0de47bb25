#include "policy/thresholds.h"

#include "heap/pools.h"
#include "policy/collector.h"

struct threshold {
    size_t bytes;
    uint64_t crossings;
    bool is_exceeded;
};

static struct threshold thresholds[MOST_POOLS][LGC_THRESHOLD_COLLECTION + 1];

lgc_threshold_state thresholds_state(unsigned pool, lgc_threshold which)
{
    const struct threshold *threshold = &thresholds[pool][which];
    return (lgc_threshold_state){pools.entries[pool].thresholds >> which & 1, threshold->bytes,
                                 threshold->crossings};
}

void thresholds_set(unsigned pool, lgc_threshold which, size_t bytes)
{
    thresholds[pool][which].bytes = bytes;
    thresholds[pool][which].is_exceeded = false;
}

bool thresholds_are_set(void)
{
    for (unsigned pool = 0; pool < pools.count; pool++)
        if (thresholds[pool][LGC_THRESHOLD_USAGE].bytes)
            return true;
    return false;
}

static bool is_news(const struct threshold *threshold, size_t used_bytes)
{
    return threshold->bytes && threshold->is_exceeded != (used_bytes >= threshold->bytes);
}

static void compare(unsigned pool, lgc_threshold which, size_t used_bytes)
{
    struct threshold *threshold = &thresholds[pool][which];
    if (!is_news(threshold, used_bytes))
        return;
    threshold->is_exceeded = !threshold->is_exceeded;
    if (!threshold->is_exceeded)
        return;
    threshold->crossings++;
    events_emit((struct event){.type = EVENT_THRESHOLD_CROSSED, .crossing = {pool, which, used_bytes}});
}

void thresholds_watch_usage(void)
{
    for (unsigned pool = 0; pool < pools.count; pool++) {
        const struct threshold *threshold = &thresholds[pool][LGC_THRESHOLD_USAGE];
        unsigned parts = pools.entries[pool].parts;
        /* The first look, without any lock, may be wrong. */
        if (!threshold->bytes || !is_news(threshold, pools_measure(parts).used_bytes))
            continue;
        if (!collector_lock_unless_stuck())
            return;
        heap_lock();
        size_t used_bytes = pools_measure(parts).used_bytes;
        heap_unlock();
        compare(pool, LGC_THRESHOLD_USAGE, used_bytes);
        collector_unlock();
    }
}

void thresholds_review_after(const struct cycle_record *cycle)
{
    for (unsigned index = 0; index < pools.count; index++) {
        const struct pool *pool = &pools.entries[index];
        if (cycle->type == CYCLE_SCAVENGE && !pool_is_scavenged(pool))
            continue;
        compare(index, LGC_THRESHOLD_COLLECTION, pool->after_collection.used_bytes);
        /* Other threads may have filled it up again by now. */
        compare(index, LGC_THRESHOLD_USAGE, pool->after_collection.used_bytes);
    }
    thresholds_watch_usage();
}
