/* Seeded numbers that are the same on every system. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* SplitMix64. Any state is a seed. */
static inline size_t random_below(uint64_t *state, size_t limit)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (bits ^ bits >> 31) % limit;
}

static inline size_t random_between(uint64_t *state, size_t least, size_t most)
{
    return least + random_below(state, most - least + 1);
}
