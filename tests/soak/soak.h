/* What all parts of the soak share: its counts, its way to fail, and claims. */
#pragma once

#include "model/random.h"

#include <stdatomic.h>
#include <stdbool.h>

#define COUNTS(X)                                                                                            \
    X(chains)                                                                                                \
    X(threads)                                                                                               \
    X(forks)                                                                                                 \
    X(signals)                                                                                               \
    X(libraries)                                                                                             \
    X(fibers)                                                                                                \
    X(finalizers)                                                                                            \
    X(weak_links)

struct counts {
#define X(name) _Atomic size_t name;
    COUNTS(X)
#undef X
};

extern struct counts counts;

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail(__VA_ARGS__))

/* Nobody waits for a claim. So none needs a blocking region, and a forked child just does without whatever
 * the other threads had claimed. */
typedef _Atomic bool claim;

static inline bool try_claim(claim *flag)
{
    return !atomic_exchange(flag, true);
}

static inline bool one_in(struct random *random, size_t odds)
{
    return random_below(random, odds) == 0;
}

static inline uint64_t new_seed(struct random *random)
{
    return random_below(random, SIZE_MAX) | 1;
}
