#include "heap/pools.h"

#include "heap/sticky.h"

struct pools pools;

enum {
    NO_THRESHOLD = 0,
    COLLECTION_THRESHOLD = 1 << LGC_THRESHOLD_COLLECTION,
    BOTH_THRESHOLDS = COLLECTION_THRESHOLD | 1 << LGC_THRESHOLD_USAGE,
};

static void add_pool(const char *name, unsigned parts, unsigned thresholds)
{
    pools.entries[pools.count++] = (struct pool){.name = name, .parts = parts, .thresholds = thresholds};
}

static void add_regions(void)
{
    add_pool("balanced-eden", PARTS_EDEN, COLLECTION_THRESHOLD);
    add_pool("balanced-survivor", PARTS_SURVIVOR, BOTH_THRESHOLDS);
    add_pool("balanced-old", PARTS_TENURED & ~PARTS_UNTAKEN, BOTH_THRESHOLDS);
    add_pool("balanced-reserved", PARTS_UNTAKEN, NO_THRESHOLD);
}

static void add_spaces(void)
{
    if (pools.layout == POOLS_GENERATIONS) {
        add_pool("nursery-allocate", PARTS_EDEN, COLLECTION_THRESHOLD);
        add_pool("nursery-survivor", PARTS_SURVIVOR, NO_THRESHOLD);
    }
    if (large_area.keeps_free_blocks) {
        add_pool("tenured-SOA", PARTS_SMALL, BOTH_THRESHOLDS);
        add_pool("tenured-LOA", PARTS_LARGE, BOTH_THRESHOLDS);
    } else {
        add_pool("tenured", PARTS_TENURED, BOTH_THRESHOLDS);
    }
}

void pools_init(enum pool_layout layout, bool single)
{
    pools.layout = layout;
    pools.single = single;
    /* The first is the name that the old tools for OpenJ9 look for. */
    if (single || layout == POOLS_HEAP)
        add_pool(single ? "Java heap" : "heap", PARTS_ALL, BOTH_THRESHOLDS);
    else if (layout == POOLS_REGIONS)
        add_regions();
    else
        add_spaces();
}

/* The part of a space's maximum that goes with a part of its present size. */
static size_t share_of(size_t max_bytes, size_t part_bytes, size_t whole_bytes)
{
    if (part_bytes >= whole_bytes)
        return max_bytes;
    return (size_t)((unsigned __int128)max_bytes * part_bytes / whole_bytes);
}

static size_t max_bytes_of(const struct heap_parts *measured, unsigned parts, size_t total_bytes)
{
    size_t heap_max_bytes = block_counts.most_usable * BLOCK_BYTES;
    size_t nursery_bytes =
        sticky.is_wanted ? heap_parts_sum(measured, PARTS_NURSERY).capacity_bytes : heap_nursery_bytes();
    /* Any region can go to any pool. */
    if (parts == PARTS_ALL || pools.layout == POOLS_REGIONS)
        return heap_max_bytes;
    if (parts & PARTS_NURSERY)
        return share_of(min_size(pools.most_nursery_bytes, heap_max_bytes), total_bytes, nursery_bytes);
    return share_of(excess(heap_max_bytes, nursery_bytes), total_bytes,
                    excess(block_counts.capacity * BLOCK_BYTES, nursery_bytes));
}

static struct heap_summary summary_of(struct space_size size)
{
    return (struct heap_summary){excess(size.total_bytes, size.free_bytes), size.total_bytes};
}

/* Young objects that cannot move lie among the old. Their nursery is the cells that have been taken for small
 * ones since the last cycle, and so has no free memory of its own. */
static struct space_size take_nursery_from(struct space_size *small)
{
    size_t bytes = min_size(excess(sticky_young_bytes(), sticky.young_large_bytes),
                            excess(small->total_bytes, small->free_bytes));
    small->total_bytes -= bytes;
    return (struct space_size){bytes, 0};
}

struct heap_parts pools_measure_parts(void)
{
    struct space_size large = {(large_area.used_blocks + large_area.free_blocks) * BLOCK_BYTES,
                               large_area.free_blocks * BLOCK_BYTES};
    size_t rest_bytes = excess(block_counts.capacity * BLOCK_BYTES, heap_nursery_bytes() + large.total_bytes);
    size_t untaken_bytes =
        min_size(excess(block_counts.capacity, block_counts.used) * BLOCK_BYTES, rest_bytes);
    struct space_size small = {rest_bytes - untaken_bytes, heap.partial_free_bytes + heap.spilled_bytes};
    struct space_size eden = UNLIKELY(sticky.is_wanted) ? take_nursery_from(&small) : heap.eden;
    return (struct heap_parts){{summary_of(eden),
                                summary_of(heap.survivor),
                                summary_of(small),
                                summary_of(large),
                                {0, untaken_bytes}}};
}

lgc_usage pools_usage(const struct heap_parts *measured, unsigned parts)
{
    struct heap_summary sum = heap_parts_sum(measured, parts);
    return (lgc_usage){sum.used_bytes, sum.capacity_bytes - sum.used_bytes, sum.capacity_bytes,
                       max_size(max_bytes_of(measured, parts, sum.capacity_bytes), sum.capacity_bytes)};
}

lgc_usage pools_measure(unsigned parts)
{
    struct heap_parts measured = pools_measure_parts();
    return pools_usage(&measured, parts);
}

void pools_note_peaks(void)
{
    struct heap_parts measured = pools_measure_parts();
    FOR_EACH_POOL (pool)
        if (heap_parts_sum(&measured, pool->parts).used_bytes >= pool->peak.used_bytes)
            pool->peak = pools_usage(&measured, pool->parts);
}
