/* The nursery's pools and size. */
#include "management/precise/runtime.h"

/* Allocates so that half of everything survives its first scavenge, and returns the largest nursery seen. */
static size_t largest_nursery_under_load(size_t total_bytes)
{
    size_t largest_bytes = 0;
    for (size_t bytes = 0; bytes < total_bytes; bytes += 128 * KIB) {
        keep_tree(64 * KIB);
        make_garbage(64 * KIB, SMALL_BYTES);
        largest_bytes = nursery_bytes() > largest_bytes ? nursery_bytes() : largest_bytes;
    }
    return largest_bytes;
}

static size_t tenured_bytes(void)
{
    return heap_now().usage.total_bytes - nursery_bytes();
}

TEST_UNDER(GENCON, objects_pass_from_allocate_through_survivor_to_tenured)
{
    start("nursery=16m,initial-tenure=1,max-tenure=1");
    keep_blobs(MIB, SMALL_BYTES);
    make_garbage(2 * MIB, SMALL_BYTES);
    assert_about(pool_named("nursery-allocate").now.used_bytes, 3 * MIB);
    assert_int_equal(pool_named("nursery-survivor").now.used_bytes, 0);

    lgc_cycle cycle = scavenge();
    assert_int_equal(cycle.copied_bytes, MIB);
    assert_int_equal(cycle.promoted_bytes, 0);
    assert_int_equal(pool_named("nursery-allocate").now.used_bytes, 0);
    assert_about(pool_named("nursery-allocate").peak.used_bytes, 3 * MIB);
    assert_about(pool_named("nursery-survivor").now.used_bytes, MIB);
    assert_int_equal(pool_named("tenured-SOA").now.used_bytes, 0);

    cycle = scavenge();
    assert_int_equal(cycle.copied_bytes, 0);
    assert_int_equal(cycle.promoted_bytes, MIB);
    assert_int_equal(pool_named("nursery-survivor").now.used_bytes, 0);
    assert_about(pool_named("nursery-survivor").peak.used_bytes, MIB);
    assert_about(pool_named("tenured-SOA").now.used_bytes, MIB);
    assert_kept_intact();
}

TEST_UNDER(BALANCED, objects_pass_from_eden_through_survivor_to_old_regions)
{
    start("nursery=16m,initial-heap=32m,initial-tenure=1,max-tenure=1");
    size_t reserved_bytes = pool_named("balanced-reserved").now.total_bytes;
    keep_blobs(MIB, SMALL_BYTES);
    make_garbage(2 * MIB, SMALL_BYTES);
    assert_about(pool_named("balanced-eden").now.used_bytes, 3 * MIB);
    scavenge();
    assert_int_equal(pool_named("balanced-eden").after_collection.used_bytes, 0);
    assert_about(pool_named("balanced-survivor").after_collection.used_bytes, MIB);
    assert_int_equal(pool_named("balanced-old").now.total_bytes, 0);
    scavenge();
    assert_int_equal(pool_named("balanced-survivor").now.used_bytes, 0);
    assert_about(pool_named("balanced-old").after_collection.used_bytes, MIB);
    assert_about(reserved_bytes - pool_named("balanced-reserved").now.total_bytes, MIB);
    assert_int_equal(pool_named("balanced-reserved").peak.used_bytes, 0);
    assert_kept_intact();
}

TEST_UNDER(GENCON, scavenge_records_usage_for_the_nursery_alone)
{
    start("nursery=16m,initial-heap=32m");
    keep_blobs(MIB, LARGE_BYTES);
    collect();
    keep_blobs(2 * MIB, LARGE_BYTES);
    keep_blobs(MIB, SMALL_BYTES);
    scavenge();
    make_garbage(MIB, SMALL_BYTES);
    assert_int_equal(pool_named("nursery-allocate").after_collection.used_bytes, 0);
    assert_about(pool_named("nursery-survivor").after_collection.used_bytes, MIB);
    assert_about(pool_named("tenured-LOA").after_collection.used_bytes, MIB);
}

TEST_UNDER(GENCON, global_collection_promotes_every_survivor)
{
    start("nursery=16m");
    keep_blobs(MIB, SMALL_BYTES);
    scavenge();
    keep_blobs(MIB, SMALL_BYTES);
    assert_int_equal(collect().promoted_bytes, 2 * MIB);
    assert_int_equal(pool_named("nursery-survivor").after_collection.used_bytes, 0);
    assert_about(pool_named("tenured-SOA").now.used_bytes, 2 * MIB);
}

TEST_UNDER(GENCON, full_nursery_starts_a_scavenge)
{
    start("nursery=4m");
    size_t free_bytes = pool_named("nursery-allocate").now.free_bytes;
    allocate_until_cycle();
    lgc_cycle cycle = last_cycle_of(0);
    assert_int_equal(cycle.type, LGC_CYCLE_SCAVENGE);
    assert_int_equal(cycle.cause, LGC_CAUSE_ALLOCATION);
    assert_string_equal(cycle.reason, "nursery full");
    assert_about(own_allocation().total_bytes, free_bytes - SLACK_BYTES / 2);
}

static uint64_t scavenges_for_garbage(void)
{
    assert_int_equal(nursery_bytes(), setting_of("min-nursery").number);
    make_garbage(32 * MIB, KIB);
    assert_int_equal(nursery_bytes(), setting_of("max-nursery").number);
    return collector_at(0).cycles;
}

/* The allocate space is between half of the nursery and all of it. */
TEST_UNDER(GENCON, fixed_nursery_size_decides_how_often_it_is_scavenged)
{
    assert_in_range(measured_with("-Xmn1m", scavenges_for_garbage), 31, 66);
    assert_in_range(measured_with("-Xmn8m", scavenges_for_garbage), 3, 8);
}

TEST_UNDER(GENCON, nursery_grows_to_its_maximum_and_shrinks_to_its_minimum)
{
    start("-Xmns1m,-Xmnx4m");
    assert_int_equal(nursery_bytes(), MIB);
    assert_int_equal(largest_nursery_under_load(24 * MIB), 4 * MIB);
    drop_from(0);
    collect();
    for (int i = 0; i < 500 && nursery_bytes() > MIB; i++)
        allocate_until_cycle();
    for (int i = 0; i < 10; i++) {
        allocate_until_cycle();
        assert_at_least(nursery_bytes(), MIB);
    }
    assert_true(nursery_bytes() < 2 * MIB);
}

static uint64_t nursery_after_cheap_scavenges(void)
{
    while (last_cycle_of(0).end_ns < 100 * MILLISECOND_NS && nursery_bytes() == MIB)
        allocate_until_cycle();
    return nursery_bytes();
}

/* The ratio is judged over some milliseconds of the collector's own clock. */
TEST_UNDER(GENCON, high_gc_time_ratio_grows_a_nursery_in_which_nothing_survives)
{
    assert_int_equal(measured_with("min-nursery=1m", nursery_after_cheap_scavenges), MIB);
    assert_true(measured_with("min-nursery=1m,gc-time-ratio=10000", nursery_after_cheap_scavenges) > MIB);
}

TEST_UNDER(GENCON, new_ratio_holds_the_nursery_to_a_share_of_the_tenured_space)
{
    start("max-heap=64m,min-nursery=512k,-XX:NewRatio=7");
    assert_int_equal(setting_of("max-nursery").number, 8 * MIB);
    size_t largest_bytes = largest_nursery_under_load(24 * MIB);
    assert_in_range(largest_bytes, MIB, tenured_bytes() / 7);
}

TEST_UNDER(GENCON, reported_new_ratio_is_old_size_over_young)
{
    start("nursery=2m");
    for (uint64_t least = 3; least <= 9; least += 3) {
        keep_blobs(6 * MIB, LARGE_BYTES);
        assert_at_least(setting_of("new-ratio").number, least);
        assert_int_equal(setting_of("new-ratio").number, tenured_bytes() / nursery_bytes());
    }
}

TEST_UNDER(GENCON, nursery_may_take_half_of_a_small_heap_by_default)
{
    start("max-heap=32m");
    assert_int_equal(setting_of("max-nursery").number, 16 * MIB);
    assert_int_equal(setting_of("min-nursery").number, nursery_bytes());
    assert_int_equal(pool_at(0).now.max_bytes + pool_at(1).now.max_bytes, 16 * MIB);
}

TEST_UNDER(GENCON, pinned_objects_cross_the_collection_threshold_of_the_allocate_pool)
{
    start("nursery=4m");
    record(EVENT(THRESHOLD_CROSSED));
    assert_true(lgc_set_threshold(pool_index("nursery-allocate"), LGC_THRESHOLD_COLLECTION, 4 * KIB, NULL));
    make_garbage(MIB, SMALL_BYTES);
    scavenge();
    assert_int_equal(recording.count, 0);
    assert_true(lgc_pin(lgc_this_thread(), new_blob(8 * KIB)));
    scavenge();
    assert_int_equal(recording.count, 1);
    assert_string_equal(last_record()->name, "nursery-allocate");
    assert_int_equal(last_record()->event.bytes, 8 * KIB);
    assert_int_equal(pool_named("nursery-allocate").collection_threshold.crossings, 1);
}

TEST_UNDER(GENCON, survivors_that_find_no_room_are_promoted_early)
{
    start("nursery=4m,initial-heap=32m,initial-tenure=14");
    keep_blobs(3 * MIB, SMALL_BYTES);
    lgc_cycle cycle = scavenge();
    assert_in_range(cycle.copied_bytes, 256 * KIB, 2 * MIB);
    assert_int_equal(cycle.promoted_bytes, 3 * MIB - cycle.copied_bytes);
    assert_kept_intact();
}
