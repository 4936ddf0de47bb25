/* Thresholds on usage, and on usage after a collection. */
#include "management/harness/test.h"

static void set_threshold(size_t pool, lgc_threshold threshold, size_t bytes)
{
    assert_true(lgc_set_threshold(pool, threshold, bytes, NULL));
    lgc_pool now = pool_at(pool);
    assert_int_equal(
        (threshold == LGC_THRESHOLD_USAGE ? now.usage_threshold : now.collection_threshold).bytes, bytes);
}

/* The events are counted first, since asking for the pools might be what makes the collector look. */
static void assert_crossings(size_t pool, lgc_threshold threshold, size_t count)
{
    assert_int_equal(recording.count, count);
    lgc_pool now = pool_at(pool);
    assert_int_equal(now.usage_threshold.crossings, threshold == LGC_THRESHOLD_USAGE ? count : 0);
    assert_int_equal(now.collection_threshold.crossings, threshold == LGC_THRESHOLD_COLLECTION ? count : 0);
    if (count) {
        assert_int_equal(last_record()->event.pool, pool);
        assert_int_equal(last_record()->event.threshold, threshold);
        assert_string_equal(last_record()->name, now.name);
    }
}

TEST_UNDER(ANY_POLICY, pools_accept_just_the_thresholds_that_they_support)
{
    start("large-object-area=on");
    lgc_error error;
    for (size_t i = 0; i <= last_pool(); i++) {
        lgc_pool pool = pool_at(i);
        bool has_usage = i >= small_pool() ? i <= large_pool() : strcmp(pool.name, "balanced-survivor") == 0;
        bool has_collection = strcmp(pool.name, "nursery-survivor") != 0 && i <= large_pool();
        assert_int_equal(pool.usage_threshold.supported, has_usage);
        assert_int_equal(pool.collection_threshold.supported, has_collection);
        assert_int_equal(lgc_set_threshold(i, LGC_THRESHOLD_USAGE, 64 * KIB, &error), has_usage);
        if (!has_usage)
            assert_contains(error.message, pool.name);
        assert_int_equal(lgc_set_threshold(i, LGC_THRESHOLD_COLLECTION, 64 * KIB, &error), has_collection);
        assert_int_equal(pool_at(i).usage_threshold.bytes, has_usage ? 64 * KIB : 0);
        assert_int_equal(pool_at(i).collection_threshold.bytes, has_collection ? 64 * KIB : 0);
    }
    assert_refused(lgc_set_threshold(last_pool() + 1, LGC_THRESHOLD_USAGE, MIB, &error), error, "pool");
}

TEST_UNDER(ANY_POLICY, usage_threshold_notifies_once_as_it_is_reached)
{
    start("initial-heap=32m");
    size_t pool = large_pool();
    record(EVENT(THRESHOLD_CROSSED));
    set_threshold(pool, LGC_THRESHOLD_USAGE, 4 * MIB);
    keep_blobs(4 * MIB - LARGE_BYTES, LARGE_BYTES);
    assert_crossings(pool, LGC_THRESHOLD_USAGE, 0);
    keep_blobs(LARGE_BYTES, LARGE_BYTES);
    assert_crossings(pool, LGC_THRESHOLD_USAGE, 1);
    assert_int_equal(last_record()->event.bytes, 4 * MIB);
    keep_blobs(2 * MIB, LARGE_BYTES);
    collect();
    assert_crossings(pool, LGC_THRESHOLD_USAGE, 1);
}

TEST_UNDER(FLAT, small_objects_cross_a_usage_threshold_without_a_cycle)
{
    start("initial-heap=32m");
    record(EVENT(THRESHOLD_CROSSED));
    set_threshold(small_pool(), LGC_THRESHOLD_USAGE, 3 * MIB);
    make_garbage(3 * MIB - SLACK_BYTES, SMALL_BYTES);
    assert_crossings(small_pool(), LGC_THRESHOLD_USAGE, 0);
    make_garbage(2 * SLACK_BYTES, SMALL_BYTES);
    assert_crossings(small_pool(), LGC_THRESHOLD_USAGE, 1);
    assert_about(last_record()->event.bytes, 3 * MIB);
}

TEST_UNDER(GENERATIONAL, promotion_crosses_a_usage_threshold)
{
    start("initial-heap=32m,nursery=16m,initial-tenure=1,max-tenure=1");
    record(EVENT(THRESHOLD_CROSSED));
    set_threshold(small_pool(), LGC_THRESHOLD_USAGE, MIB / 2);
    keep_blobs(MIB, SMALL_BYTES);
    scavenge();
    assert_crossings(small_pool(), LGC_THRESHOLD_USAGE, 0);
    scavenge();
    assert_crossings(small_pool(), LGC_THRESHOLD_USAGE, 1);
}

TEST_UNDER(COLLECTING, usage_threshold_is_crossed_again_after_a_fall)
{
    start("");
    record(EVENT(THRESHOLD_CROSSED));
    set_threshold(large_pool(), LGC_THRESHOLD_USAGE, 2 * MIB);
    for (size_t round = 1; round <= 3; round++) {
        keep_blobs(3 * MIB, LARGE_BYTES);
        drop_from(0);
        collect();
        assert_int_equal(recording.count, round);
    }
    assert_crossings(large_pool(), LGC_THRESHOLD_USAGE, 3);
}

TEST_UNDER(ANY_POLICY, threshold_can_be_set_anew_and_removed)
{
    start("");
    record(EVENT(THRESHOLD_CROSSED));
    for (size_t round = 1; round <= 2; round++) {
        set_threshold(large_pool(), LGC_THRESHOLD_USAGE, MIB);
        keep_blobs(2 * MIB, LARGE_BYTES);
        assert_crossings(large_pool(), LGC_THRESHOLD_USAGE, round);
    }
    set_threshold(large_pool(), LGC_THRESHOLD_USAGE, 5 * MIB);
    set_threshold(large_pool(), LGC_THRESHOLD_USAGE, 0);
    keep_blobs(2 * MIB, LARGE_BYTES);
    assert_crossings(large_pool(), LGC_THRESHOLD_USAGE, 2);
}

TEST_UNDER(COLLECTING, collection_threshold_counts_only_what_survives)
{
    start("initial-heap=32m");
    size_t pool = large_pool();
    record(EVENT(THRESHOLD_CROSSED));
    set_threshold(pool, LGC_THRESHOLD_COLLECTION, 2 * MIB);
    make_garbage(4 * MIB, LARGE_BYTES);
    collect();
    for (size_t round = 0; round < 2; round++) {
        keep_blobs(3 * MIB, LARGE_BYTES);
        assert_crossings(pool, LGC_THRESHOLD_COLLECTION, round);
        collect();
        assert_crossings(pool, LGC_THRESHOLD_COLLECTION, round + 1);
        assert_about(last_record()->event.bytes, 3 * MIB);
        collect();
        drop_from(0);
        collect();
    }
    assert_crossings(pool, LGC_THRESHOLD_COLLECTION, 2);
}

TEST_UNDER(GENCON, scavenge_leaves_the_collection_threshold_of_a_tenured_pool_alone)
{
    start("initial-heap=32m");
    record(EVENT(THRESHOLD_CROSSED));
    set_threshold(large_pool(), LGC_THRESHOLD_COLLECTION, MIB);
    keep_blobs(2 * MIB, LARGE_BYTES);
    scavenge();
    assert_crossings(large_pool(), LGC_THRESHOLD_COLLECTION, 0);
    collect();
    assert_crossings(large_pool(), LGC_THRESHOLD_COLLECTION, 1);
}

TEST_UNDER(ANY_POLICY, single_pool_has_both_thresholds)
{
    start("single-pool,initial-heap=32m,nursery=16m");
    record(EVENT(THRESHOLD_CROSSED));
    set_threshold(0, LGC_THRESHOLD_USAGE, MIB);
    set_threshold(0, LGC_THRESHOLD_COLLECTION, MIB);
    keep_blobs(2 * MIB, SMALL_BYTES);
    assert_crossings(0, LGC_THRESHOLD_USAGE, 1);
    collect();
    assert_int_equal(recording.count, 2);
    assert_int_equal(pool_at(0).collection_threshold.crossings, 1);
}
