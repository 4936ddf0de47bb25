/* The sampler's integer arithmetic against the C library's. */
#include "events/chance.h"

#include "support/assertions.h"

#include <math.h>

static const size_t means[] = {100, 4096, 512 << 10, (size_t)1 << 40};

static void a_weight_is_the_size_over_the_chance(void **state)
{
    (void)state;
    for (const size_t *mean = means; mean < means + sizeof means / sizeof *means; mean++) {
        for (size_t bytes = 16; bytes < (size_t)1 << 44; bytes += bytes / 7) {
            double expected = (double)bytes / -expm1(-(double)bytes / (double)*mean);
            assert_true(fabs((double)chance_weight_bytes(bytes, *mean) - expected) <= expected / 1000 + 1);
        }
    }
}

static void distances_are_exponential(void **state)
{
    (void)state;
    enum {
        DRAWS = 1000000,
        QUARTERS = 16
    };
    for (const size_t *mean = means; mean < means + sizeof means / sizeof *means; mean++) {
        uint64_t random = 1;
        size_t beyond[QUARTERS] = {0};
        for (int draw = 0; draw < DRAWS; draw++) {
            size_t bytes = chance_distance_bytes(&random, *mean);
            for (size_t quarter = 0; quarter < QUARTERS; quarter++)
                beyond[quarter] += bytes >= quarter * *mean / 4;
        }
        for (int quarter = 0; quarter < QUARTERS; quarter++)
            assert_true(fabs((double)beyond[quarter] / DRAWS / exp(-quarter / 4.0) - 1) < 0.02);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_weight_is_the_size_over_the_chance),
                                       cmocka_unit_test(distances_are_exponential)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
