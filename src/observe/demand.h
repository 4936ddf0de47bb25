/* The averaged profile as requests, each with the free memory that can serve it. */
#pragma once

#include "heap/free_entries.h"
#include "observe/profile.h"

enum {
    /* Shares and fractions are in units of 1 / WHOLE. */
    WHOLE = 1 << 20
};

struct demand {
    uint64_t share; /* of all bytes */
    size_t object_bytes;
    /* In such objects: what it gets from all the free cells or gaps, if it has them to itself. */
    size_t room_bytes;
    bool shares_gaps;
    unsigned kind; /* of cells */
    /* Then it takes blocks: so many bytes for so many objects, or a part of that if it shares its spans. */
    size_t span_bytes;
    size_t span_objects;
    bool shares_spans;

    /* What the replay has given it. */
    size_t wanted_bytes;
    size_t served_bytes; /* from its room */
};

struct demands {
    struct buffer entries;
    size_t count;
};

#define FOR_EACH_DEMAND(each, demands)                                                                       \
    for (struct demand * (each) = (demands)->entries.data, *each##_end = (each) + (demands)->count;          \
         (each) < each##_end; (each)++)

/* Leaves none if nothing has been allocated, or memory has run out. */
void demands_gather(struct demands *demands, const struct profile *profile,
                    const struct free_entry_list *list);

/* How many of its objects go into one such entry. */
size_t demand_fits(const struct demand *demand, const struct free_entries *entries,
                   const struct free_entry_list *list);
