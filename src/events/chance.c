#include "events/chance.h"

/* Fractions have so many bits, so the product of two fits a word. */
#define POINT 31
#define ONE (UINT64_C(1) << POINT)
#define MILLIONTHS(count) (ONE * (count) / 1000000)

enum {
    /* An object of this many means escapes once in nine million times. */
    CERTAIN_MEANS = 16,
    /* Below this part of the mean, the first two terms of the weight's series are within 0.04%. */
    SMALL_DIVISOR = 16,
    EXPONENT_HALVINGS = 8,
};

static uint64_t times(uint64_t value, uint64_t fraction)
{
    return (value >> POINT) * fraction + ((value & (ONE - 1)) * (fraction & (ONE - 1)) >> POINT) +
           (value & (ONE - 1)) * (fraction >> POINT);
}

/* SplitMix64. */
uint64_t chance_next(uint64_t *state)
{
    uint64_t value = *state += UINT64_C(0x9E3779B97F4A7C15);
    value = (value ^ value >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ value >> 27) * UINT64_C(0x94D049BB133111EB);
    return value ^ value >> 31;
}

/* log2(1 + fraction), by a cubic that is within 0.001. */
static uint64_t binary_logarithm(uint64_t fraction)
{
    uint64_t bend = MILLIONTHS(422865) - (MILLIONTHS(159220) * fraction >> POINT);
    return fraction + ((fraction * (ONE - fraction) >> POINT) * bend >> POINT);
}

size_t chance_distance_bytes(uint64_t *state, size_t mean_bytes)
{
    const uint64_t ln_2 = MILLIONTHS(693147);
    uint64_t uniform = chance_next(state) | 1;
    unsigned zeros = (unsigned)__builtin_clzll(uniform);
    uint64_t halvings = (zeros + 1) * ONE - binary_logarithm(uniform << zeros << 1 >> (64 - POINT));
    return times(mean_bytes, times(halvings, ln_2));
}

/* e to the power of minus `exponent`, which is below CERTAIN_MEANS. */
static uint64_t decay(uint64_t exponent)
{
    uint64_t step = exponent >> EXPONENT_HALVINGS;
    uint64_t result = ONE - step + (step * step >> POINT) / 2;
    for (int i = 0; i < EXPONENT_HALVINGS; i++)
        result = result * result >> POINT;
    return result;
}

size_t chance_weight_bytes(size_t object_bytes, size_t mean_bytes)
{
    if (object_bytes < mean_bytes / SMALL_DIVISOR)
        return mean_bytes + object_bytes / 2;
    if (object_bytes / CERTAIN_MEANS >= mean_bytes)
        return object_bytes;
    unsigned shift = object_bytes >> 32 ? 32 - (unsigned)__builtin_clzll(object_bytes) : 0;
    uint64_t means = (object_bytes >> shift << POINT) / (mean_bytes >> shift);
    return times(object_bytes, ONE * ONE / (ONE - decay(means)));
}
