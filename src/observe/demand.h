/* The averaged profile as a list of requests, for the estimate of fragmentation. */
#pragma once

#include "observe/free_memory.h"
#include "observe/profile.h"

enum {
    /* Shares and fractions are in units of 1 / WHOLE. Programs may trap on floating point. */
    WHOLE = 1 << 20,
    /* OpenJ9's two: a replay takes about so many strides, and ends when this share of the memory is left. */
    REPLAY_STRIDES = 10,
    NEGLIGIBLE_DIVISOR = 100,
};

enum demand_type {
    DEMAND_GAPS,
    DEMAND_CELLS,
    DEMAND_BLOCKS, /* large objects */
};

struct demand {
    enum demand_type type;
    uint64_t share; /* of all bytes */
    size_t object_bytes;
    /* When it takes blocks, it takes so many bytes for so many objects. */
    size_t span_bytes;
    size_t span_objects;
    /* The free cells that serve it. */
    unsigned kind;
    size_t free_cells;
};

/* Those for gaps come first, and the smaller before the larger. */
struct demands {
    struct buffer entries;
    size_t count;
    struct buffer scratch; /* the replay's, since the collecting thread's stack may be small */
};

#define FOR_EACH_DEMAND(each, demands)                                                                       \
    for (const struct demand *(each) = (demands)->entries.data, *each##_end = (each) + (demands)->count;     \
         (each) < each##_end; (each)++)

/* Goes by the round so far until one has been averaged, which under nogc is never. Leaves none if nothing has
 * been allocated, or memory has run out. Takes the heap lock. */
void demands_gather(struct demands *demands, const struct profile *profile,
                    const struct free_entry_list *list);

/* value × numerator / denominator, without overflow on the way. 0 if the denominator is. */
static inline uint64_t scaled(uint64_t value, uint64_t numerator, uint64_t denominator)
{
    uint64_t product;
    if (!denominator)
        return 0;
    if (!__builtin_mul_overflow(value, numerator, &product))
        return product / denominator;
    return (uint64_t)((unsigned __int128)value * numerator / denominator);
}

/* Adds entries of about the same size, which have just `bytes` together: `count`, or as many as have a word.
 */
static inline void leave_pieces(struct histogram *remainder, size_t bytes, size_t count)
{
    count = max_size(min_size(count, bytes / sizeof(void *)), 1);
    histogram_add(remainder, bytes / count, count - bytes % count);
    histogram_add(remainder, bytes / count + 1, bytes % count);
}
