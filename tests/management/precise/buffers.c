/* The options for threads' buffers, judged by the cursor and the limit. */
#include "management/precise/runtime.h"

static size_t room_bytes(void)
{
    return (size_t)(lgc_this_thread()->limit - lgc_this_thread()->cursor);
}

/* Uses up the buffer and returns the size of the next. */
static uint64_t next_buffer_bytes(void)
{
    while (room_bytes() >= 16)
        new_blob(16);
    new_blob(16);
    return room_bytes() + 16;
}

TEST_UNDER(ANY_POLICY, first_buffer_has_the_initial_size)
{
    assert_int_equal(measured_with("", next_buffer_bytes), 2 * KIB);
    assert_int_equal(measured_with("-Xgc:tlhInitialSize=512", next_buffer_bytes), 512);
    assert_int_equal(measured_with("initial-buffer=16k", next_buffer_bytes), 16 * KIB);
}

TEST_UNDER(ANY_POLICY, each_refill_doubles_the_buffer)
{
    start("initial-buffer=1k");
    for (size_t bytes = KIB; bytes <= 16 * KIB; bytes *= 2)
        assert_int_equal(next_buffer_bytes(), bytes);
    for (int i = 0; i < 5; i++)
        assert_at_most(next_buffer_bytes(), 64 * KIB);
}

TEST_UNDER(ANY_POLICY, without_buffers_no_room_is_left_after_any_object)
{
    start("buffers=off");
    assert_int_equal(setting_of("buffers").number, 0);
    for (size_t i = 0; i < 2000; i++) {
        keep(new_blob((size_t)16 << i % 9));
        assert_int_equal(room_bytes(), 0);
    }
    collect();
    assert_kept_intact();
}

static uint64_t keeps_a_kilobyte_of_buffer(void)
{
    const char *first = (const char *)new_blob(KIB);
    assert_int_equal(room_bytes(), KIB);
    new_blob(4 * KIB);
    return (const char *)new_blob(16) == first + KIB;
}

TEST_UNDER(ANY_POLICY, buffer_with_more_than_the_waste_limit_left_is_kept)
{
    assert_true(measured_with("initial-buffer=2k,buffer-waste=1000", keeps_a_kilobyte_of_buffer));
    assert_false(measured_with("initial-buffer=2k,buffer-waste=1100", keeps_a_kilobyte_of_buffer));
}

/* Leaves gaps of 960 bytes between survivors, and counts the new objects that directly follow a survivor. */
static uint64_t gaps_allocated_into(void)
{
    keep_blobs(256 * KIB, 64);
    thin_out(16);
    collect();
    size_t survivors = kept.count;
    uint64_t gaps = 0;
    for (size_t i = 0; i < 4096; i++) {
        const char *object = (const char *)new_blob(64);
        for (size_t survivor = 0; survivor + 1 < survivors; survivor++)
            gaps += object == (char *)kept.objects[survivor] + 64 &&
                    object + 960 == (char *)kept.objects[survivor + 1];
    }
    assert_kept_intact();
    return gaps;
}

TEST_UNDER(OPTTHRUPUT, gaps_below_the_minimum_buffer_are_left_unused)
{
    assert_at_least(measured_with("compact=never,min-buffer=512", gaps_allocated_into), 200);
    assert_int_equal(measured_with("compact=never,-Xgc:tlhMinimumSize=2k", gaps_allocated_into), 0);
}

static atomic_bool is_blocked;
static atomic_bool may_go_on;

static void allocate_around_a_blocking_region(void)
{
    new_node();
    lgc_blocking_begin(lgc_this_thread());
    is_blocked = true;
    while (!may_go_on)
        sleep_ns(MILLISECOND_NS / 10);
    lgc_blocking_end(lgc_this_thread());
    new_node();
}

TEST_UNDER(ANY_POLICY, setters_reach_the_buffer_of_a_blocked_thread)
{
    start("");
    record(EVENT(ALLOCATION_SAMPLED) | EVENT(ALLOCATION_IN_RANGE));
    struct peer *peer = peer_start();
    peer_begin(peer, allocate_around_a_blocking_region);
    while (!is_blocked)
        give_way();
    lgc_set_sampling_interval(0);
    lgc_set_size_range(0, SIZE_MAX);
    may_go_on = true;
    peer_await(peer);
    assert_int_equal(count_of_kind(LGC_EVENT_ALLOCATION_SAMPLED), 1);
    assert_int_equal(count_of_kind(LGC_EVENT_ALLOCATION_IN_RANGE), 1);
    assert_int_equal(last_record()->event.type, node_type);
    peer_end(peer);
}
