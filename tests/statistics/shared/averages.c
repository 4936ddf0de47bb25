/* The averaged tables against the formula, worked in floating point. */
#include "statistics/harness/random.h"
#include "statistics/harness/tables.h"

/* Large objects, which every policy puts in the tenured space. The first two share a class. */
static const size_t sizes[] = {33000, 36000, 50000, 120000};

struct average {
    double bytes;
    double shares[COUNT_OF(sizes)];
};

static void run_round(struct average *average, uint64_t *seed, bool is_local)
{
    double bytes = 0;
    size_t counts[COUNT_OF(sizes)];
    size_t most_count = (size_t)2 << random_below(seed, 6);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        counts[i] = random_below(seed, most_count) + (i == 0);
        make_counted(NULL, sizes[i], counts[i]);
        bytes += (double)(counts[i] * sizes[i]);
    }
    assert_true(is_local ? lgc_collect_local() : lgc_collect(LGC_CAUSE_EXPLICIT));
    double weight = bytes / (bytes + 9 * average->bytes);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        average->shares[i] += weight * ((double)(counts[i] * sizes[i]) / bytes - average->shares[i]);
    average->bytes += (bytes - average->bytes) / 10;
}

static void assert_share(lgc_size_row row, const lgc_allocation_profile *profile, double share)
{
    assert_float_equal((float)row.bytes / (float)profile->average_bytes, (float)share, 0.0005F);
}

TEST_UNDER(COLLECTING, round_weighs_its_bytes_over_those_and_nine_averages)
{
    start_counting("");
    struct average average = {0};
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        run_round(&average, &seed, round % 2);
        lgc_allocation_profile profile = profile_at(LGC_AREA_TENURED, LAST);
        assert_in_range(profile.average_bytes, average.bytes - 2, average.bytes + 2);
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            assert_share(top_row_of(profile.average_sizes, sizes[i]), &profile, average.shares[i]);
        assert_share(top_row_of(profile.average_classes, class_of(sizes[0])), &profile,
                     average.shares[0] + average.shares[1]);
        assert_share(top_row_of(profile.average_classes, class_of(sizes[3])), &profile, average.shares[3]);
    }
}

TEST_UNDER(COLLECTING, round_without_allocation_leaves_the_average_alone)
{
    start_counting("");
    make_counted(NULL, sizes[0], 10);
    collect();
    lgc_allocation_profile before = profile_at(LGC_AREA_TENURED, LAST);
    collect();
    lgc_allocation_profile after = profile_at(LGC_AREA_TENURED, LAST);
    assert_int_equal(after.average_bytes, before.average_bytes);
    assert_memory_equal(&after.average_sizes, &before.average_sizes, sizeof after.average_sizes);
}

TEST_UNDER(COLLECTING, new_size_displaces_those_that_are_no_longer_allocated)
{
    start_counting("");
    for (size_t round = 0; round < 60; round++) {
        make_counted(NULL, round < 20 ? 40000 + 1000 * round : 30000, 10);
        collect();
    }
    lgc_allocation_profile profile = profile_at(LGC_AREA_TENURED, LAST);
    assert_int_equal(profile.average_sizes.rows[0].size_bytes, 30000);
    assert_in_range(profile.average_sizes.rows[0].bytes, profile.average_bytes * 95 / 100,
                    profile.average_bytes);
}
