/* Samples that move. */
#include "sites/harness/sites.h"

#define TOTAL_BYTES (16 * MIB)

SITE void leak(size_t total_bytes, size_t object_bytes)
{
    keep_blobs(total_bytes, object_bytes);
}

SITE void litter(void)
{
    make_garbage(TOTAL_BYTES, SMALL_BYTES);
}

TEST_UNDER(GENCON, scavenges_follow_the_living_and_drop_the_dead)
{
    start(SAMPLING ",nursery=8m");
    leak(MIB, SMALL_BYTES);
    uint64_t live_bytes = sum_of("leak").live_bytes;
    assert_estimates(live_bytes, MIB);
    litter();
    for (int round = 0; round < 20; round++)
        scavenge();
    assert_int_equal(sum_of("leak").live_bytes, live_bytes);
    assert_int_equal(sum_of("litter").live_bytes, 0);
    assert_string_equal(sum_of("leak").type, "blob");
}

TEST_UNDER(COLLECTING, compaction_is_followed)
{
    start(SAMPLING ",compact=always");
    leak(TOTAL_BYTES, SMALL_BYTES);
    collect();
    thin_out(4);
    const void *before = kept.objects[kept.count / 2];
    collect();
    assert_ptr_not_equal(kept.objects[kept.count / 2], before);
    uint64_t live_bytes = sum_of("leak").live_bytes;
    assert_estimates(live_bytes, TOTAL_BYTES / 4);
    litter();
    collect();
    assert_int_equal(sum_of("leak").live_bytes, live_bytes);
    drop_from(0);
    collect();
    assert_int_equal(sum_of("leak").live_bytes, 0);
}

TEST_UNDER(COLLECTING, objects_off_the_heap_are_followed)
{
    start(SAMPLING ",off-heap-from=1m");
    leak(TOTAL_BYTES, 2 * MIB);
    drop_from(kept.count / 2);
    collect();
    assert_int_equal(sum_of("leak").live_bytes, TOTAL_BYTES / 2);
}

static void count_concurrent(const lgc_event *event, void *count)
{
    *(size_t *)count += event->phase == LGC_PHASE_CONCURRENT_MARK;
}

TEST_UNDER(OVERLAPPING, concurrent_cycles_keep_the_samples_of_what_is_born_in_them_and_drop_the_dead)
{
    size_t markings = 0;
    start(SAMPLING ",collect-every=64k");
    assert_non_null(lgc_hook_add(EVENT(PHASE_END), count_concurrent, &markings));
    leak(TOTAL_BYTES / 4, SMALL_BYTES);
    leak(TOTAL_BYTES / 4, LARGE_BYTES);
    assert_at_least(markings, 1);
    assert_estimates(sum_of("leak").live_bytes, TOTAL_BYTES / 2);
    drop_from(0);
    markings = 0;
    while (markings < 3)
        new_blob(4 * KIB);
    assert_int_equal(sum_of("leak").live_bytes, 0);
}
