/* Seeded random choices. */
#pragma once

#include "model/random.h"

#include <stdbool.h>

static inline struct random dice_for(uint64_t seed, uint64_t stream)
{
    return (struct random){scramble(scramble(seed) + stream)};
}

static inline uint64_t roll(struct random *dice)
{
    return random_below(dice, SIZE_MAX);
}

static inline uint64_t below(struct random *dice, uint64_t limit)
{
    return limit ? random_below(dice, limit) : 0;
}

static inline bool one_in(struct random *dice, uint64_t count)
{
    return below(dice, count) == 0;
}
