/* What the histogram of free memory has in common in both doors. Each has its own walk of the heap. */
#include "statistics/harness/random.h"
#include "statistics/harness/tables.h"

static void churn(void)
{
    static uint64_t seed;
    for (int i = 0; i < 500; i++)
        new_counted(NULL, 8 * random_between(&seed, 2, i % 20 ? 100 : 6000));
}

static void check_while_churning(const char *options)
{
    start(options);
    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        struct peer *peer = peer_start();
        peer_run(peer, churn);
        checked_free_memory(NOW);
        peer_end(peer);
        checked_free_memory(NOW);
        for (int i = 0; i < 1000; i++)
            keep(new_counted(NULL, 8 * random_between(&seed, 2, i % 50 ? 200 : 9000)));
        thin_out(2);
        checked_free_memory(NOW);
        lgc_collect(LGC_CAUSE_EXPLICIT_NO_COMPACTION);
        if (under(COLLECTING) && strstr(options, "allocation-statistics"))
            assert_int_equal(checked_free_memory(LAST).cycle_id, last_cycle_of(global_collector()).id);
    }
}

TEST_UNDER(ANY_POLICY, totals_equal_the_pools_while_threads_come_and_go)
{
    check_while_churning("allocation-statistics,large-object-area=off");
}

TEST_UNDER(COLLECTING, totals_equal_each_pool_with_a_large_object_area)
{
    check_while_churning("allocation-statistics,large-object-area");
}

TEST_UNDER(ANY_POLICY, present_free_memory_needs_no_option)
{
    check_while_churning("");
}

TEST_UNDER(COLLECTING, entries_with_just_the_room_for_a_top_size_are_frequent)
{
    start_counting(door_is_precise ? "compact=never,gc-threads=1" : "");
    /* Both are sizes of cells, and share a class. */
    keep_blobs(2 * MIB, 1088);
    collect();
    set_options("allocation-statistics=off");
    set_options("allocation-statistics");
    keep_blobs(2 * MIB, 1024);
    collect();
    thin_out(2);
    collect();
    lgc_free_memory memory = checked_free_memory(LAST);
    lgc_free_row row = free_row_of(&memory.histogram, 1024);
    assert_in_range(row.frequent_count, 950, 1024);
    assert_at_least(row.count, row.frequent_count + 900);
    lgc_size_row exact = row_of(memory.exact, memory.exact_row_count, 1024);
    assert_int_equal(exact.count, row.frequent_count);
    assert_int_equal(exact.bytes, exact.count * 1024);
    assert_int_equal(row_of(memory.exact, memory.exact_row_count, 1088).count, 0);
}

static uint64_t exact_bytes(void)
{
    lgc_free_memory memory = checked_free_memory(NOW);
    assert_int_equal(memory.histogram.count, 1);
    assert_at_most(memory.exact_row_count, 1);
    if (memory.exact_row_count)
        assert_int_equal(memory.exact[0].size_bytes, memory.histogram.bytes);
    return memory.exact_row_count ? memory.exact[0].bytes : 0;
}

TEST_UNDER(FLAT, entries_are_very_large_from_10_mb_and_a_hundredth_of_the_maximum)
{
    assert_int_equal(measured_with("initial-heap=9m", exact_bytes), 0);
    assert_int_equal(measured_with("initial-heap=10m", exact_bytes), 10 * MIB);
    assert_int_equal(measured_with("initial-heap=19m,max-heap=2000m", exact_bytes), 0);
    assert_int_equal(measured_with("initial-heap=20m,max-heap=2000m", exact_bytes), 20 * MIB);
}
