/* Stopping the world, and managing from a thread that is not attached. */
#include "management/harness/test.h"

static atomic_size_t steps;

static void step(void)
{
    steps++;
}

static void await_a_step(void)
{
    for (size_t seen = steps; steps == seen;)
        give_way();
}

static void assert_nobody_steps(void)
{
    size_t seen = steps;
    sleep_ns(5 * MILLISECOND_NS);
    assert_int_equal(steps, seen);
}

TEST_UNDER(ANY_POLICY, world_stays_stopped_until_the_outermost_resumption)
{
    start("");
    struct peer *peer = peer_start_repeating(step);
    await_a_step();
    lgc_stop_world();
    assert_nobody_steps();
    lgc_stop_world();
    lgc_resume_world();
    assert_nobody_steps();
    lgc_resume_world();
    await_a_step();
    peer_end(peer);
}

TEST_UNDER(COLLECTING, stopped_world_can_be_collected_for_a_dump_and_stays_stopped)
{
    start("initial-heap=16m");
    struct peer *peer = peer_start_repeating(step);
    keep_blobs(MIB, SMALL_BYTES);
    make_garbage(2 * MIB, LARGE_BYTES);
    lgc_stop_world();
    size_t seen = steps;
    assert_int_equal(collect_for(LGC_CAUSE_DUMP).cause, LGC_CAUSE_DUMP);
    assert_about(heap_now().usage.used_bytes, MIB);
    assert_int_equal(lgc_get_allocations(NULL, 0, sizeof(lgc_allocation)), 2);
    lgc_set_sampling_interval(MIB);
    assert_nobody_steps();
    assert_int_equal(steps, seen);
    lgc_resume_world();
    await_a_step();
    peer_end(peer);
    assert_kept_intact();
}

static void manage(void)
{
    lgc_stop_world();
    assert_nobody_steps();
    lgc_resume_world();
    assert_about(collect().used_bytes_after, under(NOGC) ? 3 * MIB : MIB);
    assert_true(lgc_set_softmx(32 * MIB, NULL));
    assert_int_equal(own_allocation().total_bytes, 0);
    assert_int_equal(lgc_get_allocations(NULL, 0, sizeof(lgc_allocation)), 2);
}

TEST_UNDER(ANY_POLICY, thread_that_is_not_attached_can_manage)
{
    start("initial-heap=16m");
    struct peer *peer = peer_start_repeating(step);
    keep_blobs(MIB, SMALL_BYTES);
    make_garbage(2 * MIB, LARGE_BYTES);
    run_unattached(manage);
    assert_int_equal(lgc_softmx(), 32 * MIB);
    peer_end(peer);
    assert_kept_intact();
}
