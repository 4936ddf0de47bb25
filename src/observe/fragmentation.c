#include "observe/fragmentation.h"

#include "observe/gap_replay.h"

enum {
    /* A stride that fails is halved, until it is this share of what has been allocated. */
    PRECISION_DIVISOR = 128,
};

static size_t objects_in(const struct demand *demand, size_t all_bytes)
{
    return (scaled(all_bytes, demand->share, WHOLE) + demand->object_bytes / 2) / demand->object_bytes;
}

static size_t spans_for(const struct demand *demand, size_t objects)
{
    return (excess(objects, demand->free_cells) + demand->span_objects - 1) / demand->span_objects;
}

static size_t block_bytes_for(const struct demands *demands, size_t all_bytes)
{
    size_t bytes = 0;
    FOR_EACH_DEMAND (each, demands)
        bytes += spans_for(each, objects_in(each, all_bytes)) * each->span_bytes;
    return bytes;
}

static size_t find_limit(const struct demands *demands, size_t free_bytes, size_t block_bytes)
{
    size_t bytes = 0;
    for (size_t stride = free_bytes / REPLAY_STRIDES;
         stride > bytes / PRECISION_DIVISOR && free_bytes - bytes > free_bytes / NEGLIGIBLE_DIVISOR;) {
        if (bytes + stride <= free_bytes && block_bytes_for(demands, bytes + stride) <= block_bytes)
            bytes += stride;
        else
            stride /= 2;
    }
    return bytes;
}

static void leave_cells(struct histogram *remainder, const struct demands *demands,
                        const struct free_entries *cells, size_t all_bytes)
{
    size_t count = cells->count;
    FOR_EACH_DEMAND (each, demands)
        if (each->object_bytes == cells->size_bytes && each->kind == cells->kind && each->free_cells)
            count = excess(count, objects_in(each, all_bytes));
    histogram_add(remainder, cells->size_bytes, count);
}

/* Each demand has its own cells to itself, and then competes for blocks. Returns the bytes of those taken. */
static size_t replay_cells(const struct demands *demands, const struct free_entry_list *list,
                           size_t free_bytes, size_t block_bytes, struct histogram *remainder)
{
    size_t all_bytes = find_limit(demands, free_bytes, block_bytes);
    FOR_EACH_FREE_ENTRY (each, list)
        if (each->type == FREE_CELLS)
            leave_cells(remainder, demands, each, all_bytes);
    FOR_EACH_DEMAND (each, demands) {
        size_t objects = objects_in(each, all_bytes);
        size_t spans = spans_for(each, objects);
        histogram_add(remainder, each->span_bytes - each->span_objects * each->object_bytes, spans);
        histogram_add(remainder, each->object_bytes,
                      spans * each->span_objects - excess(objects, each->free_cells));
    }
    return block_bytes_for(demands, all_bytes);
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
    block_bytes = excess(block_bytes, barred_blocks * BLOCK_BYTES);
    size_t taken_bytes = gap_keeper ? gap_replay(demands, list, block_bytes, histogram)
                                    : replay_cells(demands, list, free_bytes, block_bytes, histogram);
    FOR_EACH_FREE_ENTRY (each, list) {
        if (is_of_blocks(each)) {
            histogram_add(histogram, excess(each->size_bytes, taken_bytes), 1);
            taken_bytes = excess(taken_bytes, each->size_bytes);
        }
    }
    histogram_take(histogram, &result->remainder);
    result->initial_free_bytes = free_bytes;
    result->allocatable_bytes = excess(free_bytes, result->remainder.bytes);
}
