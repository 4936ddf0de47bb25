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
