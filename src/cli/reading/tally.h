/* Counts and times by name. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    /* Shenandoah, with the most, has under a hundred phases. The last row takes any further names. */
    TALLY_MOST_ROWS = 256,
};

struct tally_row {
    const char *name;
    uint64_t count;
    double total_ns;
    int64_t longest_ns;
};

/* All zero when empty. */
struct tally {
    size_t count;
    struct tally_row rows[TALLY_MOST_ROWS];
};

/* `name` comes from name_of. */
void tally_add(struct tally *tally, const char *name, int64_t total_ns, int64_t longest_ns);
/* Most time first. */
void tally_sort(struct tally *tally);
/* The sum of the rows with these names, the last of which is NULL. */
struct tally_row tally_sum(const struct tally *tally, const char *const *names);
