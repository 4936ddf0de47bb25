/* The pools' bytes: now, at the peak and after a collection. */
#include "management/harness/test.h"

static void assert_consistent(lgc_usage usage)
{
    assert_at_most(usage.used_bytes, usage.total_bytes);
    assert_int_equal(usage.used_bytes + usage.free_bytes, usage.total_bytes);
    assert_at_most(usage.total_bytes, usage.max_bytes);
}

static lgc_usage checked_sum_of_pools(void)
{
    lgc_pool pools[MOST_POOLS];
    size_t count = lgc_get_pools(pools, MOST_POOLS, sizeof *pools);
    lgc_usage sum = {0};
    for (size_t i = 0; i < count; i++) {
        assert_consistent(pools[i].now);
        assert_consistent(pools[i].peak);
        assert_consistent(pools[i].after_collection);
        assert_at_least(pools[i].peak.used_bytes, pools[i].now.used_bytes);
        sum.total_bytes += pools[i].now.total_bytes;
        sum.free_bytes += pools[i].now.free_bytes;
    }
    return sum;
}

/* A sweep in the background frees memory between two calls, so the heap is read on both sides of the pools.
 */
static void assert_pools_add_up(void)
{
    lgc_usage heap = heap_now().usage;
    lgc_usage earlier;
    lgc_usage sum;
    do {
        earlier = heap;
        sum = checked_sum_of_pools();
        heap = heap_now().usage;
    } while (heap.free_bytes != earlier.free_bytes);
    assert_consistent(heap);
    assert_int_equal(sum.total_bytes, heap.total_bytes);
    assert_int_equal(sum.free_bytes, heap.free_bytes);
}

static void add_up_in_hook(const lgc_event *event, void *calls)
{
    (void)event;
    assert_pools_add_up();
    ++*(size_t *)calls;
}

static void make_mixed_garbage(void)
{
    make_garbage(16 * KIB, SMALL_BYTES);
    make_garbage(LARGE_BYTES, LARGE_BYTES);
}

TEST_UNDER(ANY_POLICY, pools_add_up_to_the_heap_at_every_step_and_in_hooks)
{
    start("large-object-area=on,max-heap=48m");
    size_t calls = 0;
    lgc_hook_add(LGC_ALL_EVENTS, add_up_in_hook, &calls);
    assert_pools_add_up();
    for (size_t step = 1; step <= 200; step++) {
        keep_blobs(32 * KIB, (size_t)16 << step % 14);
        make_mixed_garbage();
        if (step % 30 == 0)
            thin_out(3);
        if (step % 70 == 0)
            collect_for(LGC_CAUSE_IDLE);
        assert_pools_add_up();
    }
    assert_at_least(calls, 4);
}

TEST_UNDER(COLLECTING, pools_come_from_one_instant_while_another_thread_allocates)
{
    start("large-object-area=on,initial-heap=8m,max-heap=8m");
    struct peer *peer = peer_start_repeating(make_mixed_garbage);
    while (statistics_now().cycles < 10) {
        assert_at_most(checked_sum_of_pools().total_bytes, 8 * MIB);
        give_way();
    }
    peer_end(peer);
}

TEST_UNDER(ANY_POLICY, used_bytes_rise_with_allocation)
{
    start("initial-heap=32m,nursery=16m");
    assert_about(heap_now().usage.used_bytes, 0);
    for (size_t bytes = MIB; bytes <= 4 * MIB; bytes += MIB) {
        make_garbage(MIB, SMALL_BYTES);
        assert_about(heap_now().usage.used_bytes, bytes);
        assert_about(pool_at(0).now.used_bytes, bytes);
    }
}

TEST_UNDER(COLLECTING, used_bytes_after_a_collection_are_those_kept_alive)
{
    start("");
    keep_blobs(8 * MIB, SMALL_BYTES);
    for (size_t bytes = 8 * MIB; bytes >= MIB; bytes /= 2) {
        collect_for(LGC_CAUSE_EXPLICIT_NO_COMPACTION);
        assert_about(heap_now().usage.used_bytes, bytes);
        assert_about(pool_at(small_pool()).now.used_bytes, bytes);
        thin_out(2);
    }
}

/* Those two start a cycle while there is room. */
TEST_UNDER(ANY_POLICY & ~(OPTAVGPAUSE | METRONOME), free_bytes_can_be_allocated_without_growth_or_a_cycle)
{
    start("initial-heap=16m,nursery=4m");
    make_garbage(MIB / 2, SMALL_BYTES);
    lgc_usage before = pool_at(0).now;
    assert_at_least(before.free_bytes, MIB);
    make_garbage(before.free_bytes / 10 * 9, SMALL_BYTES);
    assert_int_equal(statistics_now().cycles, 0);
    assert_int_equal(pool_at(0).now.total_bytes, before.total_bytes);
    assert_at_most(pool_at(0).now.free_bytes, before.free_bytes / 8);
}

TEST_UNDER(ANY_POLICY, total_bytes_cover_the_resident_memory)
{
    start("");
    size_t before_bytes = resident_bytes();
    keep_blobs(24 * MIB, LARGE_BYTES);
    size_t taken_bytes = resident_bytes() - before_bytes;
    assert_in_range(heap_now().usage.total_bytes, taken_bytes - 6 * MIB, 2 * taken_bytes);
}

TEST_UNDER(TENURED, small_and_large_objects_are_counted_in_their_own_pools)
{
    start("large-object-area=on");
    keep_blobs(2 * MIB, SMALL_BYTES);
    size_t small_count = kept.count;
    keep_blobs(7 * MIB, LARGE_BYTES);
    collect();
    assert_about(pool_named("tenured-SOA").now.used_bytes, 2 * MIB);
    assert_about(pool_named("tenured-LOA").now.used_bytes, 7 * MIB);
    drop_from(small_count + MIB / LARGE_BYTES);
    collect();
    assert_about(pool_named("tenured-SOA").now.used_bytes, 2 * MIB);
    assert_about(pool_named("tenured-LOA").now.used_bytes, MIB);
}

TEST_UNDER(TENURED, large_object_area_begins_above_the_largest_small_size)
{
    start("large-object-area=on");
    size_t largest_small_bytes = door_is_precise ? 16000 : 24 * KIB;
    new_blob(largest_small_bytes);
    assert_int_equal(pool_named("tenured-LOA").now.used_bytes, 0);
    new_blob(largest_small_bytes + 1);
    assert_at_least(pool_named("tenured-LOA").now.used_bytes, largest_small_bytes);
}

/* How many new small objects lie where dead large ones did. */
static uint64_t count_small_objects_in_large_holes(void)
{
    enum {
        HOLES = 32
    };
    uintptr_t *holes = unscanned_memory(HOLES * sizeof *holes);
    for (size_t i = 0; i < HOLES; i++) {
        keep(new_blob(4 * LARGE_BYTES));
        size_t doomed = keep(new_blob(4 * LARGE_BYTES));
        holes[i] = (uintptr_t)kept.objects[doomed];
    }
    thin_out(2);
    collect();
    keep_blobs(4 * MIB, KIB);
    uint64_t count = 0;
    for (size_t i = HOLES; i < kept.count; i++)
        for (size_t hole = 0; hole < HOLES; hole++)
            count += (uintptr_t)kept.objects[i] - holes[hole] < 4 * LARGE_BYTES;
    return count;
}

TEST_UNDER(OPTTHRUPUT, large_object_area_keeps_freed_blocks_from_small_objects)
{
    assert_int_equal(measured_with("initial-heap=32m,-Xloa", count_small_objects_in_large_holes), 0);
    assert_at_least(measured_with("initial-heap=32m,-Xnoloa", count_small_objects_in_large_holes), 1000);
}

TEST_UNDER(TENURED, dead_large_objects_become_free_bytes_of_their_pool)
{
    start("large-object-area=on,initial-heap=32m");
    keep_blobs(8 * MIB, LARGE_BYTES);
    thin_out(2);
    collect();
    lgc_usage before = pool_named("tenured-LOA").now;
    assert_at_least(before.free_bytes, 4 * MIB - SLACK_BYTES);
    keep_blobs(3 * MIB, LARGE_BYTES);
    assert_int_equal(pool_named("tenured-LOA").now.total_bytes, before.total_bytes);
    assert_int_equal(pool_named("tenured-LOA").now.free_bytes, before.free_bytes - 3 * MIB);
}

TEST_UNDER(COLLECTING, peak_is_kept_though_nobody_looked_at_the_time)
{
    start("");
    keep_blobs(9 * MIB, LARGE_BYTES);
    drop_from(MIB / LARGE_BYTES);
    assert_true(lgc_collect(LGC_CAUSE_RELEASE));
    lgc_pool pool = pool_at(large_pool());
    assert_about(pool.now.used_bytes, MIB);
    assert_about(pool.peak.used_bytes, 9 * MIB);
    assert_true(pool.peak.total_bytes > pool.now.total_bytes);
}

TEST_UNDER(COLLECTING, peak_starts_again_when_it_is_reset)
{
    start("");
    keep_blobs(8 * MIB, LARGE_BYTES);
    drop_from(MIB / LARGE_BYTES);
    collect();
    assert_true(lgc_reset_peak(large_pool(), NULL));
    lgc_pool pool = pool_at(large_pool());
    assert_memory_equal(&pool.peak, &pool.now, sizeof pool.now);
    keep_blobs(2 * MIB, LARGE_BYTES);
    drop_from(0);
    collect();
    assert_about(pool_at(large_pool()).peak.used_bytes, 3 * MIB);

    lgc_error error;
    assert_refused(lgc_reset_peak(last_pool() + 1, &error), error, "pool");
}

TEST_UNDER(ANY_POLICY, usage_after_a_collection_stands_until_the_next)
{
    start("initial-heap=32m");
    keep_blobs(2 * MIB, LARGE_BYTES);
    lgc_pool pool = pool_at(large_pool());
    assert_filled(&pool.after_collection, 0, sizeof pool.after_collection);
    collect();
    keep_blobs(3 * MIB, LARGE_BYTES);
    assert_about(pool_at(large_pool()).after_collection.used_bytes, 2 * MIB);
    collect();
    assert_about(pool_at(large_pool()).after_collection.used_bytes, 5 * MIB);
}

TEST_UNDER(ANY_POLICY, single_pool_is_the_whole_heap)
{
    start("single-pool");
    keep_blobs(3 * MIB, LARGE_BYTES);
    keep_blobs(MIB, SMALL_BYTES);
    lgc_usage pool = pool_at(0).now;
    lgc_usage heap = heap_now().usage;
    assert_about(pool.used_bytes, 4 * MIB);
    assert_memory_equal(&pool, &heap, sizeof heap);
    collect();
    assert_about(pool_at(0).after_collection.used_bytes, 4 * MIB);
}
