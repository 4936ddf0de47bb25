#include "observe/fragmentation.h"

enum {
    /* OpenJ9's two. */
    STRIDES = 10,
    NEGLIGIBLE_DIVISOR = 100,
    /* A stride that fails is halved, until it is this share of what has been allocated. */
    PRECISION_DIVISOR = 128,
};

/* Lets every demand have its share of `bytes`, and returns the bytes of blocks that this takes. */
static size_t replay(struct demands *demands, size_t bytes)
{
    uint64_t gaps_wanted = 0;
    FOR_EACH_DEMAND (each, demands) {
        size_t objects = (bytes * each->share / WHOLE + each->object_bytes / 2) / each->object_bytes;
        each->wanted_bytes = objects * each->object_bytes;
        gaps_wanted += each->shares_gaps ? each->wanted_bytes * WHOLE / each->room_bytes : 0;
    }
    size_t block_bytes = 0;
    FOR_EACH_DEMAND (each, demands) {
        each->served_bytes = each->shares_gaps ? each->wanted_bytes * WHOLE / max_size(gaps_wanted, WHOLE)
                                               : min_size(each->wanted_bytes, each->room_bytes);
        if (each->served_bytes == each->wanted_bytes)
            continue;
        size_t objects = (each->wanted_bytes - each->served_bytes) / each->object_bytes;
        block_bytes += each->shares_spans
                           ? objects * each->span_bytes / each->span_objects
                           : (objects + each->span_objects - 1) / each->span_objects * each->span_bytes;
    }
    return block_bytes;
}

/* The most that can be allocated. Leaves the demands as they then are. */
static size_t find_limit(struct demands *demands, size_t free_bytes, size_t usable_block_bytes)
{
    size_t bytes = 0;
    for (size_t stride = free_bytes / STRIDES;
         stride > bytes / PRECISION_DIVISOR && free_bytes - bytes > free_bytes / NEGLIGIBLE_DIVISOR;) {
        if (bytes + stride <= free_bytes && replay(demands, bytes + stride) <= usable_block_bytes)
            bytes += stride;
        else
            stride /= 2;
    }
    return bytes;
}

/* Of the gaps that a demand has been through, the ends are left, and those that were too small for it. */
static void leave_gaps(struct histogram *histogram, const struct demands *demands,
                       const struct free_entries *gaps, const struct free_entry_list *list)
{
    uint64_t untouched = gaps->count;
    FOR_EACH_DEMAND (each, demands) {
        size_t objects = each->served_bytes ? demand_fits(each, gaps, list) : 0;
        if (!objects)
            continue;
        uint64_t fraction = each->served_bytes * WHOLE / each->room_bytes;
        uint64_t count = min_size((gaps->count * fraction + WHOLE / 2) / WHOLE, untouched);
        histogram_add(histogram, gaps->size_bytes - objects * each->object_bytes, count);
        untouched -= count;
    }
    histogram_add(histogram, gaps->size_bytes, untouched);
}

static void leave_cells(struct histogram *histogram, const struct demands *demands,
                        const struct free_entries *cells, const struct free_entry_list *list)
{
    uint64_t count = cells->count;
    FOR_EACH_DEMAND (each, demands)
        if (each->object_bytes == cells->size_bytes && demand_fits(each, cells, list))
            count = excess(count, each->served_bytes / each->object_bytes);
    histogram_add(histogram, cells->size_bytes, count);
}

static bool is_of_blocks(const struct free_entries *entries)
{
    return entries->type == FREE_BLOCKS || entries->type == FREE_LARGE_RUN;
}

void fragmentation_estimate(struct demands *demands, const struct free_entry_list *list,
                            struct histogram *histogram, lgc_fragmentation *result)
{
    size_t free_bytes = 0;
    size_t block_bytes = 0;
    FOR_EACH_FREE_ENTRY (each, list) {
        free_bytes += each->count * each->size_bytes;
        block_bytes += is_of_blocks(each) ? each->size_bytes : 0;
    }
    size_t barred_blocks = excess(block_counts.capacity + block_counts.held_back, block_counts.most_usable);
    size_t taken_bytes =
        replay(demands, find_limit(demands, free_bytes, excess(block_bytes, barred_blocks * BLOCK_BYTES)));
    result->initial_free_bytes = free_bytes;
    result->allocatable_bytes = 0;
    FOR_EACH_DEMAND (each, demands)
        result->allocatable_bytes += each->wanted_bytes;
    FOR_EACH_FREE_ENTRY (each, list) {
        if (each->type == FREE_GAPS) {
            leave_gaps(histogram, demands, each, list);
        } else if (each->type == FREE_CELLS) {
            leave_cells(histogram, demands, each, list);
        } else {
            histogram_add(histogram, excess(each->size_bytes, taken_bytes), 1);
            taken_bytes = excess(taken_bytes, each->size_bytes);
        }
    }
    histogram_take(histogram, &result->remainder);
}
