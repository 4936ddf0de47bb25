/* Events for single objects: sampling and the size range. */
#include "management/harness/test.h"

#include <unistd.h>

enum {
    BATCH = 3
};

static size_t assorted_bytes(size_t index)
{
    return (size_t)16 << index * 5 % 13;
}

static void assert_reported(const struct blob *blob, size_t bytes)
{
    assert_ptr_equal(last_record()->event.object, blob);
    assert_int_equal(last_record()->event.bytes, bytes);
    assert_int_equal(last_record()->event.type, door_blob_type());
    assert_int_equal(last_record()->thread_id, gettid());
}

/* Few and small, so that all of a test's batches fit into a thread's first buffer. */
static void allocate_batch(void)
{
    make_garbage(BATCH * 32, 32);
}

static void assert_batch_of(const struct peer *peer)
{
    assert_int_equal(recording.count, BATCH);
    for (size_t i = 0; i < BATCH; i++)
        assert_int_equal(recording.records[i].thread_id, peer->thread_id);
}

TEST_UNDER(ANY_POLICY, no_object_is_reported_at_first)
{
    start("");
    size_t low_bytes;
    size_t high_bytes;
    lgc_get_size_range(&low_bytes, &high_bytes);
    assert_true(low_bytes > high_bytes);
    assert_int_equal(lgc_sampling_interval(), LGC_SAMPLING_OFF);
    record(EVENT(ALLOCATION_SAMPLED) | EVENT(ALLOCATION_IN_RANGE));
    for (size_t i = 0; i < 200; i++)
        new_blob(assorted_bytes(i));
    assert_int_equal(recording.count, 0);
}

TEST_UNDER(ANY_POLICY, interval_of_zero_reports_every_object)
{
    start("");
    record(EVENT(ALLOCATION_SAMPLED));
    lgc_set_sampling_interval(0);
    assert_int_equal(lgc_sampling_interval(), 0);
    for (size_t i = 0; i < 500; i++) {
        assert_reported(new_blob(assorted_bytes(i)), assorted_bytes(i));
        assert_int_equal(recording.count, i + 1);
    }
}

static void assert_sampled_every(size_t interval_bytes, size_t size_count)
{
    recording.count = 0;
    lgc_set_sampling_interval(interval_bytes);
    assert_int_equal(lgc_sampling_interval(), interval_bytes);
    size_t unreported_bytes = 0;
    for (size_t i = 0, samples = 0; samples < 40; i++) {
        size_t bytes = assorted_bytes(i % size_count);
        const struct blob *blob = new_blob(bytes);
        unreported_bytes += bytes;
        if (unreported_bytes >= interval_bytes) {
            assert_int_equal(recording.count, ++samples);
            assert_reported(blob, bytes);
            unreported_bytes = 0;
        }
        assert_int_equal(recording.count, samples);
        if (i % 5000 == 100)
            scavenge();
    }
}

TEST_UNDER(ANY_POLICY, object_that_completes_the_interval_is_reported)
{
    start("");
    record(EVENT(ALLOCATION_SAMPLED));
    assert_sampled_every(1000, 1);
    assert_sampled_every(20000, 1);
}

TEST_UNDER(ANY_POLICY, interval_counts_objects_of_all_sizes_together)
{
    start("");
    record(EVENT(ALLOCATION_SAMPLED));
    assert_sampled_every(5000, 2);
    assert_sampled_every(200000, 13);
}

static void allocate_most_of_an_interval(void)
{
    make_garbage(48 * KIB, SMALL_BYTES);
}

TEST_UNDER(ANY_POLICY, each_thread_has_an_interval_of_its_own)
{
    start("");
    record(EVENT(ALLOCATION_SAMPLED));
    lgc_set_sampling_interval(64 * KIB);
    struct peer *peer = peer_start();
    allocate_most_of_an_interval();
    peer_run(peer, allocate_most_of_an_interval);
    assert_int_equal(recording.count, 0);
    peer_run(peer, allocate_most_of_an_interval);
    assert_int_equal(recording.count, 1);
    assert_int_equal(last_record()->thread_id, peer->thread_id);
    peer_end(peer);
}

TEST_UNDER(ANY_POLICY, new_interval_reaches_a_buffer_that_another_thread_is_using)
{
    start("");
    record(EVENT(ALLOCATION_SAMPLED));
    struct peer *peer = peer_start();
    peer_run(peer, allocate_batch);
    lgc_set_sampling_interval(0);
    peer_run(peer, allocate_batch);
    assert_batch_of(peer);
    lgc_set_sampling_interval(LGC_SAMPLING_OFF);
    peer_run(peer, allocate_batch);
    assert_batch_of(peer);
    peer_end(peer);
}

TEST_UNDER(ANY_POLICY, new_range_reaches_a_buffer_that_another_thread_is_using)
{
    start("");
    record(EVENT(ALLOCATION_IN_RANGE));
    struct peer *peer = peer_start();
    peer_run(peer, allocate_batch);
    lgc_set_size_range(32, 32);
    peer_run(peer, allocate_batch);
    assert_batch_of(peer);
    lgc_set_size_range(1, 0);
    peer_run(peer, allocate_batch);
    assert_batch_of(peer);
    peer_end(peer);
}

TEST_UNDER(ANY_POLICY, range_reports_every_object_within_it_and_no_other)
{
    static const size_t ranges[][2] = {
        {64, 512}, {65, 511}, {4 * KIB, 32 * KIB}, {LARGE_BYTES, SIZE_MAX}, {0, 16}, {512, 64},
    };
    start("");
    record(EVENT(ALLOCATION_IN_RANGE));
    for (size_t range = 0; range < COUNT_OF(ranges); range++) {
        size_t low_bytes;
        size_t high_bytes;
        lgc_set_size_range(ranges[range][0], ranges[range][1]);
        lgc_get_size_range(&low_bytes, &high_bytes);
        assert_int_equal(low_bytes, ranges[range][0]);
        assert_int_equal(high_bytes, ranges[range][1]);
        for (size_t i = 0; i < 130; i++) {
            size_t bytes = assorted_bytes(i);
            recording.count = 0;
            const struct blob *blob = new_blob(bytes);
            assert_int_equal(recording.count, low_bytes <= bytes && bytes <= high_bytes);
            if (recording.count)
                assert_reported(blob, bytes);
        }
    }
}

TEST_UNDER(ANY_POLICY, sampling_and_the_range_work_side_by_side)
{
    start("");
    record(EVENT(ALLOCATION_SAMPLED) | EVENT(ALLOCATION_IN_RANGE));
    lgc_set_size_range(SMALL_BYTES, SMALL_BYTES);
    lgc_set_sampling_interval(10 * SMALL_BYTES);
    make_garbage(100 * SMALL_BYTES, SMALL_BYTES);
    assert_int_equal(count_of_kind(LGC_EVENT_ALLOCATION_IN_RANGE), 100);
    assert_int_equal(count_of_kind(LGC_EVENT_ALLOCATION_SAMPLED), 10);
    assert_int_equal(own_allocation().total_bytes, 100 * SMALL_BYTES);
}

static atomic_size_t allocated_objects;

static void allocate_and_count(void)
{
    new_node();
    allocated_objects++;
}

static void count_event(const lgc_event *event, void *count)
{
    assert_int_equal(lgc_object_size(event->object), event->bytes);
    ++*(atomic_size_t *)count;
}

TEST_UNDER(COLLECTING, setters_hold_at_once_for_a_thread_that_never_stops_allocating)
{
    start("");
    static atomic_size_t events;
    lgc_hook_add(EVENT(ALLOCATION_SAMPLED) | EVENT(ALLOCATION_IN_RANGE), count_event, &events);
    struct peer *peer = peer_start_repeating(allocate_and_count);
    for (int round = 0; round < 20; round++) {
        size_t earlier_events = events;
        if (round % 2)
            lgc_set_sampling_interval(0);
        else
            lgc_set_size_range(0, SIZE_MAX);
        size_t earlier_objects = allocated_objects;
        while (allocated_objects < earlier_objects + 10)
            give_way();
        /* One object may have been on its way when the setter returned. */
        size_t objects = allocated_objects - earlier_objects - 1;
        assert_at_least(events - earlier_events, objects);
        lgc_set_sampling_interval(LGC_SAMPLING_OFF);
        lgc_set_size_range(1, 0);
        give_way();
    }
    peer_end(peer);
}
