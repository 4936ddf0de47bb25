/* Censuses over time, in bounded memory. */
#pragma once

#include "cli/census/circumstances.h"

#include <stddef.h>
#include <stdint.h>

enum {
    /* Enough for a plot. Each takes 16 bytes for every type. */
    HISTORY_MOST_CENSUSES = 256,
};

struct amount {
    int64_t objects;
    int64_t bytes;
};

/* All zero for none. */
struct census {
    int64_t gc_id;
    int64_t time_ns;
    struct amount total;
    struct circumstances circumstances;
    size_t type_count;
    struct amount *amounts; /* by the index of the type */
};

/* All zero when empty. In order of time: every census while they fit, and then the first of each period.
 * The very first and the very last are always there. */
struct history {
    uint64_t period_ns;
    size_t count;
    struct census censuses[HISTORY_MOST_CENSUSES];
};

/* Stops at the largest number, so that no file can overflow a sum. An absent term counts as 0. */
int64_t bounded_sum(int64_t sum, int64_t term);
void amount_add(struct amount *sum, struct amount term);

/* Zero for a type that the census does not have. */
struct amount census_amount(const struct census *census, size_t type_index);
void census_copy(struct census *copy, const struct census *original);
void census_clear(struct census *census);

/* Adds a copy. A JVM's come in any order, since several threads write them. */
void history_add(struct history *history, const struct census *census);
void history_clear(struct history *history);
