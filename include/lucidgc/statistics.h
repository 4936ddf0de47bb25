/* Which sizes are allocated, how the free memory is cut up, and how much of it those sizes can use.
 * These are the figures that the option tgc prints. docs/statistics.md says how they come about. */
#ifndef LUCIDGC_STATISTICS_H
#define LUCIDGC_STATISTICS_H

#include "base.h"

typedef enum lgc_area {
    LGC_AREA_NURSERY = 0,
    LGC_AREA_TENURED = 1, /* the next two merged */
    /* Only with the option large-object-area. */
    LGC_AREA_TENURED_SOA = 2,
    LGC_AREA_TENURED_LOA = 3,
} lgc_area;

/* These never change. */
enum {
    LGC_LEAST_PROFILED_BYTES = 512,
    LGC_TOP_SIZES = 8,
    LGC_BUFFER_ROWS = 56,
    LGC_FREE_ROWS = 192,
    LGC_EXACT_FREE_ROWS = 16,
};

/* This struct never grows. There are four size classes to each power of two. */
typedef struct lgc_size_row {
    size_t size_bytes; /* exactly, or the least of a size class */
    uint64_t count;
    uint64_t bytes;
} lgc_size_row;

/* By bytes, the most first. This struct never grows. */
typedef struct lgc_top_sizes {
    size_t count;
    lgc_size_row rows[LGC_TOP_SIZES];
} lgc_top_sizes;

/* A round ends with each collection of the area. The tenured ones count promotions too.
 * The nursery has only the first four members. */
typedef struct lgc_allocation_profile {
    uint64_t cycle_id; /* that ended the round; 0 if none has */
    uint64_t bytes;    /* of all objects, however small */
    /* Of those from LGC_LEAST_PROFILED_BYTES on. Classes are always exact, and sizes while there are at most
     * 16 different ones. */
    lgc_top_sizes sizes;
    lgc_top_sizes classes;

    /* The same, averaged over the rounds. A row's share is its bytes over `average_bytes`. */
    uint64_t average_bytes;
    lgc_top_sizes average_sizes;
    lgc_top_sizes average_classes;

    /* The thread-local buffers that were taken, by size class, smallest first. */
    size_t buffer_row_count;
    lgc_size_row buffers[LGC_BUFFER_ROWS];

    uint64_t merge_ns;
    uint64_t average_ns;
} lgc_allocation_profile;

typedef enum lgc_moment {
    LGC_MOMENT_NOW = 0,
    LGC_MOMENT_LAST_COLLECTION = 1,
} lgc_moment;

/* The round so far, or the last one that has ended. False if there is no such area or round, or none of the
 * options allocation-statistics, tgc and jfr is on. With jfr alone there are only short rounds now and then.
 */
LGC_API bool lgc_get_allocation_profile(lgc_area area, lgc_moment moment, lgc_allocation_profile *profile,
                                        size_t profile_bytes);

/* This struct never grows. */
typedef struct lgc_free_row {
    size_t size_bytes; /* the least of the size class */
    uint64_t count;
    uint64_t frequent_count; /* those among them that have just the room for one of the top average sizes */
    uint64_t bytes;
} lgc_free_row;

/* Smallest first, without the empty classes. This struct never grows. */
typedef struct lgc_free_histogram {
    uint64_t bytes;
    uint64_t count;
    size_t row_count;
    lgc_free_row rows[LGC_FREE_ROWS];
} lgc_free_histogram;

/* An entry is a free cell, a gap between survivors, a run of the large-object area, or all the free blocks
 * together. */
typedef struct lgc_free_memory {
    uint64_t cycle_id; /* 0 for LGC_MOMENT_NOW */
    /* As the pools themselves have them; the histogram's totals are equal. */
    uint64_t pool_free_bytes;
    uint64_t pool_entry_count;
    lgc_free_histogram histogram;
    /* The entries of frequent sizes and the very large ones, once more, by exact size and smallest first. */
    size_t exact_row_count;
    lgc_size_row exact[LGC_EXACT_FREE_ROWS];
} lgc_free_memory;

/* False for the nursery, an area that does not exist, or a collection that was not looked at.
 * LGC_MOMENT_NOW needs no option. */
LGC_API bool lgc_get_free_memory(lgc_area area, lgc_moment moment, lgc_free_memory *memory,
                                 size_t memory_bytes);

/* What would happen to the tenured space's free memory if allocation went on as in the averaged profile,
 * without a collection or growth. */
typedef struct lgc_fragmentation {
    uint64_t cycle_id; /* 0 for LGC_MOMENT_NOW */
    uint64_t initial_free_bytes;
    uint64_t allocatable_bytes; /* in objects, until a request fails or under 1% is left */
    uint64_t time_ns;
    uint64_t cpu_ns;
    lgc_free_histogram remainder;
} lgc_fragmentation;

/* False if there is no profile, or the option fragmentation-estimate left that collection out. */
LGC_API bool lgc_get_fragmentation(lgc_moment moment, lgc_fragmentation *estimate, size_t estimate_bytes);

#endif
