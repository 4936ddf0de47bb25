/* The heap, its pools and its limits, as management sees them. */
#include "heap/pools.h"
#include "api/management.h"
#include "observe/live.h"
#include "policy/allocate.h"
#include "policy/sizing.h"
#include "policy/thresholds.h"

/* So that nobody outside sees older figures than the program has. */
static void publish_figures(void)
{
    if (!collector.busy)
        live_publish();
}

void lgc_get_heap(lgc_heap *result, size_t heap_bytes)
{
    MANAGEMENT_LOCK();
    heap_lock();
    lgc_heap all = {
        .policy = collector.policy->name,
        .collects = collector.policy->collect != NULL,
        .usage = pools_measure(PARTS_ALL),
        .base = space.base,
        .top = space.base + space.bytes,
        .off_heap_base = space.off_heap_base,
        .off_heap_top = space.off_heap_top,
        .off_heap_used_bytes = large_area.off_heap_blocks * BLOCK_BYTES,
        .alignment_bytes = BLOCK_BYTES,
        .largest_request_bytes = space.largest_bytes,
    };
    heap_unlock();
    publish_figures();
    collector_unlock();
    copy_struct(result, heap_bytes, &all, sizeof all);
}

size_t lgc_get_pools(lgc_pool *result, size_t capacity, size_t pool_bytes)
{
    lgc_pool all[MOST_POOLS];
    MANAGEMENT_LOCK();
    heap_lock();
    pools_note_peaks();
    for (unsigned index = 0; index < pools.count; index++) {
        const struct pool *pool = &pools.entries[index];
        all[index] = (lgc_pool){pool->name,
                                pools_measure(pool->parts),
                                pool->peak,
                                pool->after_collection,
                                thresholds_state(index, LGC_THRESHOLD_USAGE),
                                thresholds_state(index, LGC_THRESHOLD_COLLECTION)};
    }
    heap_unlock();
    publish_figures();
    collector_unlock();
    for (size_t index = 0; index < min_size(capacity, pools.count); index++)
        copy_struct((char *)result + index * pool_bytes, pool_bytes, &all[index], sizeof *all);
    return pools.count;
}

static bool check_pool(size_t pool, lgc_error *error)
{
    return pool < pools.count || refuse_call(error, "there is no pool %zu; this heap's are numbered 0 to %u",
                                             pool, pools.count - 1);
}

bool lgc_reset_peak(size_t pool, lgc_error *error)
{
    door_require_start(__func__);
    if (!check_pool(pool, error))
        return false;
    collector_lock();
    heap_lock();
    pools.entries[pool].peak = pools_measure(pools.entries[pool].parts);
    heap_unlock();
    collector_unlock();
    return true;
}

bool lgc_set_threshold(size_t pool, lgc_threshold threshold, size_t bytes, lgc_error *error)
{
    door_require_start(__func__);
    if (!check_pool(pool, error))
        return false;
    if (threshold != LGC_THRESHOLD_USAGE && threshold != LGC_THRESHOLD_COLLECTION)
        return refuse_call(error, "there is no threshold of kind %d", threshold);
    if (!thresholds_state((unsigned)pool, threshold).supported)
        return refuse_call(error, "the pool %s supports no %s threshold", pools.entries[pool].name,
                           threshold == LGC_THRESHOLD_USAGE ? "usage" : "collection");
    collector_lock();
    thresholds_set((unsigned)pool, threshold, bytes);
    allocate_review_chores();
    thresholds_watch_usage();
    collector_unlock();
    return true;
}

size_t lgc_softmx(void)
{
    MANAGEMENT_LOCK();
    size_t bytes = sizing_rules.soft_max_bytes;
    collector_unlock();
    return bytes;
}

bool lgc_set_softmx(size_t bytes, lgc_error *error)
{
    size_t rounded_bytes = round_down(bytes, BLOCK_BYTES);
    MANAGEMENT_LOCK();
    size_t max_bytes = sizing_max_bytes();
    bool is_valid = !bytes || (engine.initial_heap_bytes <= rounded_bytes && rounded_bytes <= max_bytes);
    if (is_valid) {
        sizing_rules.soft_max_bytes = engine.options.softmx_bytes = rounded_bytes;
        /* A hook may have been called by an allocation that has just made room for itself. */
        if (!events_are_being_told())
            sizing_apply_soft_max();
        publish_figures();
    }
    collector_unlock();
    return is_valid ||
           refuse_call(
               error,
               "softmx of %zu bytes is %s; it must lie between the initial heap, %zu, and the maximum, %zu",
               bytes, bytes > max_bytes ? "too large" : "too small", engine.initial_heap_bytes, max_bytes);
}
