#include "heap/pools.h"

struct pools pools;

static void add_pool(const char *name, unsigned parts)
{
    pools.entries[pools.count++] = (struct pool){.name = name, .parts = parts};
}

void pools_init(bool has_nursery, bool single)
{
    pools.single = single;
    if (single) {
        /* The name that the old tools for OpenJ9 look for. */
        add_pool("Java heap", PARTS_ALL);
        return;
    }
    if (has_nursery) {
        add_pool("nursery-allocate", PARTS_EDEN);
        add_pool("nursery-survivor", PARTS_SURVIVOR);
    }
    if (large_area.keeps_free_blocks) {
        add_pool("tenured-SOA", PARTS_SMALL);
        add_pool("tenured-LOA", PARTS_LARGE);
    } else {
        add_pool("tenured", PARTS_TENURED);
    }
}

/* The part of a space's maximum that goes with a part of its present size. */
static size_t share_of(size_t max_bytes, size_t part_bytes, size_t whole_bytes)
{
    if (part_bytes >= whole_bytes)
        return max_bytes;
    return (size_t)((unsigned __int128)max_bytes * part_bytes / whole_bytes);
}

static size_t max_bytes_of(unsigned parts, size_t total_bytes)
{
    size_t heap_max_bytes = block_counts.most_usable * BLOCK_BYTES;
    size_t nursery_bytes = heap_nursery_bytes();
    if (parts == PARTS_ALL)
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

struct heap_parts pools_measure_parts(void)
{
    struct space_size large = {(large_area.used_blocks + large_area.free_blocks) * BLOCK_BYTES,
                               large_area.free_blocks * BLOCK_BYTES};
    /* Blocks that nothing has taken are open to small objects. */
    struct space_size small = {
        excess(block_counts.capacity * BLOCK_BYTES, heap_nursery_bytes() + large.total_bytes),
        excess(block_counts.capacity, block_counts.used) * BLOCK_BYTES + heap.partial_free_bytes +
            heap.spilled_bytes};
    return (struct heap_parts){
        {summary_of(heap.eden), summary_of(heap.survivor), summary_of(small), summary_of(large)}};
}

lgc_usage pools_usage(const struct heap_parts *measured, unsigned parts)
{
    struct heap_summary sum = heap_parts_sum(measured, parts);
    return (lgc_usage){sum.used_bytes, sum.capacity_bytes - sum.used_bytes, sum.capacity_bytes,
                       max_size(max_bytes_of(parts, sum.capacity_bytes), sum.capacity_bytes)};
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
