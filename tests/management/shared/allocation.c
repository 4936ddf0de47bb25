/* The bytes that each thread has allocated. */
#include "management/harness/test.h"

#include <unistd.h>

static lgc_allocation allocation_of(int64_t thread_id)
{
    lgc_allocation allocations[4];
    size_t count = lgc_get_allocations(allocations, COUNT_OF(allocations), sizeof *allocations);
    assert_at_most(count, COUNT_OF(allocations));
    for (size_t i = 0; i < count; i++)
        if (allocations[i].thread_id == thread_id)
            return allocations[i];
    fail_msg("the thread is not listed");
    return (lgc_allocation){0};
}

TEST_UNDER(ANY_POLICY, own_total_is_exact_after_every_object_and_across_cycles)
{
    start("");
    assert_int_equal(own_allocation().thread_id, gettid());
    uint64_t bytes = 0;
    for (size_t i = 0; i < 1000; i++) {
        size_t object_bytes = (size_t)16 << i * 5 % 13;
        new_blob(object_bytes);
        bytes += object_bytes;
        if (i % 300 == 0)
            collect();
        assert_int_equal(own_allocation().total_bytes, bytes);
    }
}

TEST_UNDER(COLLECTING, bytes_since_a_collection_start_again_with_each_kind_of_cycle)
{
    start("");
    make_garbage(10 * SMALL_BYTES, SMALL_BYTES);
    assert_int_equal(own_allocation().bytes_since_collection, 10 * SMALL_BYTES);
    collect();
    assert_int_equal(own_allocation().bytes_since_collection, 0);
    make_garbage(3 * SMALL_BYTES, SMALL_BYTES);
    assert_int_equal(own_allocation().bytes_since_collection, 3 * SMALL_BYTES);
    scavenge();
    new_blob(LARGE_BYTES);
    assert_int_equal(own_allocation().bytes_since_collection, LARGE_BYTES);
    assert_int_equal(own_allocation().total_bytes, 13 * SMALL_BYTES + LARGE_BYTES);
}

static void allocate_five(void)
{
    make_garbage(5 * SMALL_BYTES, SMALL_BYTES);
}

TEST_UNDER(ANY_POLICY, other_threads_are_counted_exactly_in_the_middle_of_their_buffers)
{
    start("");
    struct peer *busy = peer_start();
    struct peer *lazy = peer_start();
    new_blob(KIB);
    peer_run(busy, allocate_five);
    peer_run(lazy, allocate_five);
    collect();
    size_t uncollected_bytes = under(NOGC) ? 5 * SMALL_BYTES : 0;
    peer_run(busy, allocate_five);
    peer_run(busy, allocate_five);
    assert_int_equal(allocation_of(gettid()).total_bytes, KIB);
    assert_int_equal(allocation_of(busy->thread_id).total_bytes, 15 * SMALL_BYTES);
    assert_int_equal(allocation_of(busy->thread_id).bytes_since_collection,
                     uncollected_bytes + 10 * SMALL_BYTES);
    assert_int_equal(allocation_of(lazy->thread_id).total_bytes, 5 * SMALL_BYTES);
    assert_int_equal(allocation_of(lazy->thread_id).bytes_since_collection, uncollected_bytes);
    peer_end(busy);
    peer_end(lazy);
}

TEST_UNDER(ANY_POLICY, ended_thread_leaves_the_list_and_bequeaths_nothing)
{
    start("");
    for (int round = 0; round < 2; round++) {
        struct peer *peer = peer_start();
        assert_int_equal(lgc_get_allocations(NULL, 0, sizeof(lgc_allocation)), 2);
        assert_int_equal(allocation_of(peer->thread_id).total_bytes, 0);
        peer_run(peer, allocate_five);
        peer_end(peer);
        assert_int_equal(lgc_get_allocations(NULL, 0, sizeof(lgc_allocation)), 1);
    }
    assert_int_equal(own_allocation().total_bytes, 0);
}

static atomic_size_t finished_bytes;

static void allocate_and_count(void)
{
    new_blob(SMALL_BYTES);
    finished_bytes += SMALL_BYTES;
}

TEST_UNDER(COLLECTING, running_thread_is_counted_to_within_one_object)
{
    start("");
    struct peer *peer = peer_start_repeating(allocate_and_count);
    for (int i = 0; i < 50 || finished_bytes < 8 * MIB; i++) {
        size_t least_bytes = finished_bytes;
        uint64_t bytes = allocation_of(peer->thread_id).total_bytes;
        assert_in_range(bytes, least_bytes, finished_bytes + SMALL_BYTES);
        give_way();
    }
    peer_end(peer);
}
