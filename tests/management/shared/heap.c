/* The heap's addresses and limits, and the sizes of objects. */
#include "management/harness/test.h"

TEST_UNDER(ANY_POLICY, objects_lie_between_base_and_a_top_that_rises)
{
    start("");
    keep_blobs(SMALL_BYTES, SMALL_BYTES);
    lgc_heap before = heap_now();
    keep_blobs(4 * MIB, SMALL_BYTES);
    keep_blobs(12 * MIB, LARGE_BYTES);
    lgc_heap heap = heap_now();
    assert_ptr_equal(heap.base, before.base);
    assert_true(heap.top > before.top);
    assert_in_range(heap.top - heap.base, 16 * MIB, 64 * MIB);
    for (size_t i = 0; i < kept.count; i++)
        assert_in_range(kept.objects[i], heap.base, heap.top - lgc_object_size(kept.objects[i]));
    assert_int_equal(heap.usage.total_bytes % heap.alignment_bytes, 0);
}

TEST_UNDER(ANY_POLICY, maximum_is_what_can_be_kept_alive)
{
    start("max-heap=12m");
    assert_int_equal(heap_now().usage.max_bytes, 12 * MIB);
    assert_in_range(keep_until_full(KIB), 10 * MIB, 12 * MIB);
    assert_in_range(heap_now().usage.total_bytes, 11 * MIB, 12 * MIB);
}

TEST_UNDER(ANY_POLICY, object_sizes_add_up_to_what_the_thread_allocated)
{
    start("");
    uint64_t before_bytes = own_allocation().total_bytes;
    size_t sum_bytes = 0;
    for (size_t bytes = 17; bytes < 200 * KIB; bytes += bytes / 4) {
        const struct blob *blob = new_blob(bytes);
        size_t size_bytes = lgc_object_size(blob);
        assert_in_range(size_bytes, bytes, door_is_precise ? bytes + 7 : 2 * bytes);
        assert_int_equal(size_bytes % setting_of("object-alignment").number, 0);
        sum_bytes += size_bytes;
    }
    assert_int_equal(own_allocation().total_bytes - before_bytes, sum_bytes);
}

TEST_UNDER(ANY_POLICY, footprint_of_a_large_object_is_what_its_pool_gives_up)
{
    start("initial-heap=16m");
    assert_int_equal(lgc_object_footprint(new_blob(SMALL_BYTES)), SMALL_BYTES);
    size_t before_bytes = pool_at(large_pool()).now.used_bytes;
    const struct blob *blob = new_blob(LARGE_BYTES + 100);
    size_t footprint_bytes = lgc_object_footprint(blob);
    assert_at_least(footprint_bytes, lgc_object_size(blob));
    assert_int_equal(pool_at(large_pool()).now.used_bytes - before_bytes, footprint_bytes);
}

TEST_UNDER(ANY_POLICY, requests_around_the_largest_fail_without_overflowing)
{
    start("max-heap=8m");
    size_t largest_bytes = heap_now().largest_request_bytes;
    assert_in_range(largest_bytes, heap_now().usage.max_bytes, SIZE_MAX - 1);
    assert_null(door_try_blob(largest_bytes + 1));
    assert_null(door_try_blob(SIZE_MAX));
    assert_int_equal(statistics_now().cycles, 0);
    assert_null(door_try_blob(largest_bytes));
    assert_int_equal(own_allocation().total_bytes, 0);
}

static uint64_t cycles_for_garbage(void)
{
    make_garbage(12 * MIB, LARGE_BYTES);
    return statistics_now().cycles;
}

static uint64_t cycles_begun_for_garbage(void)
{
    record(EVENT(CYCLE_START));
    cycles_for_garbage();
    return count_of_kind(LGC_EVENT_CYCLE_START);
}

TEST_UNDER(COLLECTING, initial_heap_fills_before_the_first_cycle)
{
    /* A concurrent cycle starts early enough to have ended by then. */
    assert_int_equal(
        measured_with(under(OVERLAPPING) ? "initial-heap=64m" : "initial-heap=32m", cycles_for_garbage), 0);
    /* How soon it ends, and makes way for the next, depends on the clock. */
    assert_at_least(measured_with("initial-heap=2m", cycles_begun_for_garbage), under(OVERLAPPING) ? 1 : 2);
}

static uint64_t total_bytes_after_shrinking(void)
{
    assert_at_least(heap_now().usage.total_bytes, 24 * MIB);
    keep_blobs(32 * MIB, LARGE_BYTES);
    drop_from(0);
    for (int i = 0; i < 6; i++)
        collect();
    return heap_now().usage.total_bytes;
}

TEST_UNDER(COLLECTING, heap_shrinks_to_min_heap_and_no_further)
{
    assert_in_range(measured_with("initial-heap=24m,min-heap=12m", total_bytes_after_shrinking), 12 * MIB,
                    16 * MIB);
    assert_in_range(measured_with("initial-heap=24m", total_bytes_after_shrinking), 24 * MIB, 28 * MIB);
}

static uint64_t cycles_beside_a_live_tree(void)
{
    keep_tree(MIB);
    make_garbage(48 * MIB, LARGE_BYTES);
    return statistics_now().cycles;
}

/* No machine marks the tree in a ten-thousandth of the time that it takes to fill the usual budget. */
TEST_UNDER(COLLECTING & ~METRONOME, high_gc_time_ratio_makes_cycles_rarer)
{
    assert_at_most(measured_with("nursery=1m,gc-time-ratio=10000", cycles_beside_a_live_tree),
                   measured_with("nursery=1m", cycles_beside_a_live_tree) * 2 / 3);
}
