/* The soft maximum. */
#include "management/harness/test.h"

TEST_UNDER(ANY_POLICY, softmx_is_rounded_down_and_can_be_removed)
{
    start("");
    assert_int_equal(lgc_softmx(), 0);
    size_t alignment_bytes = heap_now().alignment_bytes;
    assert_true(lgc_set_softmx(32 * MIB + 2 * alignment_bytes - 1, NULL));
    assert_int_equal(lgc_softmx(), 32 * MIB + alignment_bytes);
    assert_int_equal(setting_of("softmx").number, lgc_softmx());
    assert_true(lgc_set_softmx(0, NULL));
    assert_int_equal(lgc_softmx(), 0);
}

TEST_UNDER(ANY_POLICY, softmx_is_refused_outside_the_initial_size_and_the_maximum)
{
    start("initial-heap=8m,softmx=16m,max-heap=32m");
    size_t alignment_bytes = heap_now().alignment_bytes;
    lgc_error error;
    assert_refused(lgc_set_softmx(8 * MIB - 1, &error), error, "initial");
    assert_refused(lgc_set_softmx(32 * MIB + alignment_bytes, &error), error, "max");
    assert_int_equal(lgc_softmx(), 16 * MIB);
    assert_true(lgc_set_softmx(8 * MIB, NULL));
    assert_true(lgc_set_softmx(32 * MIB, NULL));
}

TEST_UNDER(COLLECTING, free_memory_above_softmx_goes_back_at_once)
{
    start("");
    keep_blobs(40 * MIB, LARGE_BYTES);
    drop_from(0);
    collect_for(LGC_CAUSE_ALLOCATION);
    size_t before_bytes = resident_bytes();
    uint64_t cycles = statistics_now().cycles;
    assert_at_least(heap_now().usage.total_bytes, 40 * MIB);
    assert_true(lgc_set_softmx(8 * MIB, NULL));
    assert_at_most(heap_now().usage.total_bytes, 8 * MIB);
    assert_at_most(resident_bytes(), before_bytes - 28 * MIB);
    assert_int_equal(statistics_now().cycles, cycles);
}

TEST_UNDER(COLLECTING, heap_shrinks_to_softmx_once_its_objects_die)
{
    start("");
    keep_blobs(32 * MIB, 4 * KIB);
    size_t before_bytes = resident_bytes();
    assert_true(lgc_set_softmx(8 * MIB, NULL));
    assert_at_least(heap_now().usage.total_bytes, 32 * MIB);
    drop_from(0);
    collect_for(LGC_CAUSE_ALLOCATION);
    assert_at_most(heap_now().usage.total_bytes, 8 * MIB);
    assert_at_most(resident_bytes(), before_bytes - 20 * MIB);
}

static size_t largest_total_while_churning(void)
{
    size_t largest_bytes = 0;
    for (int i = 0; i < 128; i++) {
        make_garbage(128 * KIB, KIB);
        make_garbage(128 * KIB, LARGE_BYTES);
        size_t bytes = heap_now().usage.total_bytes;
        largest_bytes = bytes > largest_bytes ? bytes : largest_bytes;
    }
    return largest_bytes;
}

TEST_UNDER(COLLECTING, heap_stays_below_softmx_until_it_is_lifted)
{
    start("");
    assert_true(lgc_set_softmx(12 * MIB, NULL));
    keep_tree(8 * MIB);
    assert_at_most(largest_total_while_churning(), 12 * MIB);
    assert_true(lgc_set_softmx(0, NULL));
    assert_at_least(largest_total_while_churning(), 13 * MIB);
}

TEST_UNDER(ANY_POLICY, live_data_may_exceed_softmx)
{
    start("softmx=4m");
    keep_blobs(8 * MIB, KIB);
    assert_at_least(heap_now().usage.total_bytes, 8 * MIB);
    assert_kept_intact();
}
