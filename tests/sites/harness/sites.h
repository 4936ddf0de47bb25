/* What a file of tests of allocation sites starts from. */
#pragma once

#include "management/harness/test.h"

/* A function that stacks must show under its own name. */
#ifdef __clang__
#define SITE __attribute__((noinline)) static
#else
#define SITE __attribute__((noipa)) static
#endif

#define INTERVAL_BYTES (4 * KIB)
#define SAMPLING "sites,sample-interval=4k"

struct sum {
    uint64_t allocated_objects;
    uint64_t allocated_bytes;
    uint64_t live_objects;
    uint64_t live_bytes;
    size_t sites;
    const char *type; /* of the site with the most bytes */
    uint64_t most_bytes;
};

/* Of the sites that have the function in their stack. */
struct sum sum_of(const char *function);

/* Six standard deviations, which chance passes once in 500 million times. */
uint64_t tolerance_bytes(uint64_t bytes, uint64_t interval_bytes);

#define assert_estimates_at(interval_bytes, estimate, bytes)                                                 \
    assert_in_range(estimate, (bytes)-tolerance_bytes(bytes, interval_bytes),                                \
                    (bytes) + tolerance_bytes(bytes, interval_bytes))
#define assert_estimates(estimate, bytes) assert_estimates_at(INTERVAL_BYTES, estimate, bytes)
