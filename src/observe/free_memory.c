#include "observe/free_memory.h"

#include <string.h>

/* As in OpenJ9, an entry is very large from the greater of this and a hundredth of the maximum heap. */
#define VERY_LARGE_BYTES (10 * MIB)

void histogram_begin(struct histogram *histogram, const lgc_top_sizes *frequent)
{
    histogram->frequent_count = frequent->count;
    for (size_t i = 0; i < frequent->count; i++)
        histogram->frequent_bytes[i] = free_entries_room_for(frequent->rows[i].size_bytes);
}

static bool is_frequent(const struct histogram *histogram, size_t size_bytes)
{
    for (size_t i = 0; size_bytes >= LGC_LEAST_PROFILED_BYTES && i < histogram->frequent_count; i++)
        if (histogram->frequent_bytes[i] == size_bytes)
            return true;
    return false;
}

void histogram_add(struct histogram *histogram, size_t size_bytes, uint64_t count)
{
    if (!size_bytes || !count)
        return;
    unsigned rank = size_rank_of(size_bytes);
    ranked_sizes_add(&histogram->entries, rank, (struct amount){count, count * size_bytes});
    histogram->frequent_counts[rank] += is_frequent(histogram, size_bytes) ? count : 0;
}

void histogram_take(struct histogram *histogram, lgc_free_histogram *result)
{
    _Static_assert((int)SIZE_RANKS <= LGC_FREE_ROWS, "every class has a row");
    result->bytes = result->count = result->row_count = 0;
    for (unsigned rank = histogram->entries.first; rank < histogram->entries.end; rank++) {
        struct amount amount = histogram->entries.ranks[rank];
        if (!amount.count)
            continue;
        result->rows[result->row_count++] = (lgc_free_row){size_rank_bytes(rank), amount.count,
                                                           histogram->frequent_counts[rank], amount.bytes};
        result->bytes += amount.bytes;
        result->count += amount.count;
        histogram->frequent_counts[rank] = 0;
    }
    ranked_sizes_clear(&histogram->entries);
}

/* The frequent sizes take at most half of the rows. Of the very large ones, the first found get the rest. */
static void add_exact(lgc_free_memory *result, size_t size_bytes, uint64_t count)
{
    lgc_size_row *row = result->exact;
    lgc_size_row *end = row + result->exact_row_count;
    while (row < end && row->size_bytes < size_bytes)
        row++;
    if (row == end || row->size_bytes != size_bytes) {
        if (result->exact_row_count == LGC_EXACT_FREE_ROWS)
            return;
        memmove(row + 1, row, (size_t)(end - row) * sizeof *row);
        *row = (lgc_size_row){size_bytes, 0, 0};
        result->exact_row_count++;
    }
    row->count += count;
    row->bytes += count * size_bytes;
}

static size_t very_large_bytes(void)
{
    size_t max_bytes = block_counts.most_usable * BLOCK_BYTES;
    bool is_limited = max_bytes + BLOCK_BYTES <= space.largest_bytes;
    return max_size(VERY_LARGE_BYTES, is_limited ? max_bytes / 100 : 0);
}

void free_memory_describe(struct histogram *histogram, const struct free_entry_list *list,
                          const struct heap_parts *parts, lgc_area area, lgc_free_memory *result)
{
    bool has_small = area != LGC_AREA_TENURED_LOA;
    bool has_large = area != LGC_AREA_TENURED_SOA;
    struct heap_summary pools =
        heap_parts_sum(parts, (has_small ? PARTS_SMALL : 0) | (has_large ? PARTS_LARGE : 0));
    size_t least_exact_bytes = very_large_bytes();
    result->pool_free_bytes = pools.capacity_bytes - pools.used_bytes;
    result->pool_entry_count = (has_small ? list->small_count : 0) + (has_large ? list->large_count : 0);
    result->exact_row_count = 0;
    FOR_EACH_FREE_ENTRY (each, list) {
        if (!(each->type == FREE_LARGE_RUN ? has_large : has_small))
            continue;
        histogram_add(histogram, each->size_bytes, each->count);
        if (each->size_bytes >= least_exact_bytes || is_frequent(histogram, each->size_bytes))
            add_exact(result, each->size_bytes, each->count);
    }
    histogram_take(histogram, &result->histogram);
}
