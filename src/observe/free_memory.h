/* Histograms of free entries. */
#pragma once

#include "heap/free_entries.h"
#include "heap/tally.h"

/* All zero at first, and again after each histogram_take. */
struct histogram {
    struct ranked_sizes entries;
    uint64_t frequent_counts[SIZE_RANKS];
    /* The room that each of the frequent sizes takes. */
    size_t frequent_bytes[LGC_TOP_SIZES];
    size_t frequent_count;
};

void histogram_begin(struct histogram *histogram, const lgc_top_sizes *frequent);
void histogram_add(struct histogram *histogram, size_t size_bytes, uint64_t count);
void histogram_take(struct histogram *histogram, lgc_free_histogram *result);

/* `parts` are from the same instant as the list. */
void free_memory_describe(struct histogram *histogram, const struct free_entry_list *list,
                          const struct heap_parts *parts, lgc_area area, lgc_free_memory *result);
