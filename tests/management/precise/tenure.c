/* The tenure threshold. */
#include "management/precise/runtime.h"

/* A fifth survives, which leaves the threshold where it is. */
static uint64_t scavenges_survived_in_the_nursery(void)
{
    unsigned threshold = statistics_now().tenure_threshold;
    keep_blobs(256 * KIB, SMALL_BYTES);
    for (uint64_t survived = 0;; survived++) {
        assert_int_equal(statistics_now().tenure_threshold, threshold);
        make_garbage(MIB, SMALL_BYTES);
        if (scavenge().promoted_bytes) {
            assert_int_equal(survived, threshold);
            return survived;
        }
    }
}

TEST_UNDER(GENERATIONAL, objects_are_promoted_at_the_reported_threshold)
{
    assert_int_equal(measured_with("nursery=3m,-Xgc:scvTenureAge=2", scavenges_survived_in_the_nursery), 2);
    assert_int_equal(measured_with("nursery=3m,initial-tenure=7", scavenges_survived_in_the_nursery), 7);
}

TEST_UNDER(GENERATIONAL, threshold_rises_to_max_tenure_while_little_survives)
{
    start("nursery=1m,initial-tenure=2,max-tenure=5");
    for (unsigned threshold = 2; threshold < 9; threshold++) {
        assert_int_equal(statistics_now().tenure_threshold, threshold < 5 ? threshold : 5);
        allocate_until_cycle();
    }
    keep(new_node());
    for (int i = 0; i < 5; i++)
        assert_int_equal(scavenge().promoted_bytes, 0);
    assert_int_equal(scavenge().promoted_bytes, sizeof(struct node));
}

TEST_UNDER(GENERATIONAL, threshold_falls_to_one_while_much_survives)
{
    start("nursery=2m,initial-heap=32m,initial-tenure=4");
    for (unsigned scavenges = 0; scavenges < 6; scavenges++) {
        assert_int_equal(statistics_now().tenure_threshold, scavenges < 4 ? 4 - scavenges : 1);
        while (collector_at(0).cycles == scavenges)
            keep_blobs(16 * KIB, SMALL_BYTES);
    }
    assert_int_equal(setting_of("initial-tenure").number, 4);
}

TEST_UNDER(FLAT, there_is_no_threshold_without_a_nursery)
{
    start("initial-tenure=3");
    assert_int_equal(statistics_now().tenure_threshold, 0);
}
