/* A small generator whose sequence depends on its seed alone. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

/* SplitMix64's output function. */
static inline uint64_t scramble(uint64_t value)
{
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
    value = (value ^ value >> 27) * 0x94D049BB133111EB;
    return value ^ value >> 31;
}

static inline size_t random_below(struct random *random, size_t bound)
{
    return scramble(random->state += 0x9E3779B97F4A7C15) % bound;
}
