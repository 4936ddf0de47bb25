/* The states of continuations, their counts, and the release of their stacks. */
#include "management/precise/fibers.h"

static lgc_continuation_state state_at(size_t index)
{
    return lgc_continuation_state_of(lgc_this_thread(), kept.objects[index]);
}

static void assert_counts(uint64_t created, uint64_t started, uint64_t finished)
{
    lgc_statistics statistics = statistics_now();
    assert_int_equal(statistics.created_continuations, created);
    assert_int_equal(statistics.started_continuations, started);
    assert_int_equal(statistics.finished_continuations, finished);
}

static void yield_twice(void)
{
    yield();
    yield();
}

static void look_at_itself(void)
{
    assert_ptr_equal(lgc_continuation_current(lgc_this_thread()), kept.objects[0]);
    assert_int_equal(state_at(0), LGC_CONTINUATION_RUNNING);
    yield_twice();
}

TEST_UNDER(ANY_POLICY, continuation_is_counted_once_in_each_state)
{
    start("");
    keep_fiber(look_at_itself, 0);
    keep_fiber(yield_twice, 0);
    assert_int_equal(state_at(0), LGC_CONTINUATION_CREATED);
    assert_counts(2, 0, 0);
    for (int i = 0; i < 2; i++) {
        resume(0);
        assert_null(lgc_continuation_current(lgc_this_thread()));
        assert_int_equal(state_at(0), LGC_CONTINUATION_SUSPENDED);
        assert_counts(2, 1, 0);
    }
    resume(0);
    assert_int_equal(state_at(0), LGC_CONTINUATION_FINISHED);
    assert_counts(2, 1, 1);
}

TEST_UNDER(ANY_POLICY, footprint_of_a_continuation_includes_its_stack)
{
    start("");
    keep_fiber(yield_twice, 0);
    assert_int_equal(lgc_type_of(kept.objects[0]), LGC_TYPE_CONTINUATION);
    assert_in_range(lgc_object_footprint(kept.objects[0]) - lgc_object_size(kept.objects[0]), STACK_BYTES,
                    STACK_BYTES + KIB);
}

enum {
    NEVER_STARTED = 1 << 0,
    SUSPENDED = 1 << 1,
    RAN_TO_THE_END = 1 << 2,
    CANCELLED = 1 << 3,
};

/* Lets one of each of those kinds die, and returns the ones that were released. */
static uint64_t released_kinds(void)
{
    struct fiber *fibers[4];
    for (size_t i = 0; i < COUNT_OF(fibers); i++)
        fibers[i] = fiber_at(keep_fiber(yield_twice, 0));
    resume(1);
    for (int i = 0; i < 3; i++)
        resume(2);
    resume(3);
    lgc_continuation_finish(lgc_this_thread(), kept.objects[3]);
    collect();
    assert_int_equal(statistics_now().released_continuations, 0);
    drop_from(0);
    collect();
    collect();
    uint64_t kinds = 0;
    for (size_t i = 0; i < COUNT_OF(fibers); i++) {
        assert_at_most(fibers[i]->releases, 1);
        kinds |= fibers[i]->releases << i;
    }
    assert_int_equal(statistics_now().released_continuations, __builtin_popcountll(kinds));
    assert_counts(4, 3, 2);
    return kinds;
}

TEST_UNDER(COLLECTING, option_decides_which_dead_continuations_are_released)
{
    assert_int_equal(measured_with("continuations=created", released_kinds), NEVER_STARTED | SUSPENDED);
    assert_int_equal(measured_with("continuations=started", released_kinds), SUSPENDED);
    assert_int_equal(measured_with("continuations=never", released_kinds), 0);
}

TEST_UNDER(GENERATIONAL, scavenge_releases_young_continuations_but_no_old_or_live_ones)
{
    start("verify,poison");
    struct fiber *old = fiber_at(keep_fiber(yield_twice, 0));
    collect();
    drop_from(0);
    struct fiber *live = fiber_at(keep_fiber(yield_twice, 0));
    struct fiber *young = fiber_at(keep_fiber(yield_twice, 0));
    resume(1);
    drop_from(1);
    scavenge();
    assert_int_equal(young->releases, 1);
    assert_int_equal(old->releases + live->releases, 0);
    drop_from(0);
    collect();
    assert_int_equal(old->releases, 1);
    assert_int_equal(live->releases, 1);
}

TEST_UNDER(COLLECTING, stacks_of_dead_continuations_bring_a_cycle_before_the_heap_does)
{
    start("initial-heap=32m");
    /* They never run, so they can share a stack. */
    lgc_continuation_info info = {.stack = unscanned_memory(8 * MIB), .stack_bytes = 8 * MIB};
    for (int i = 0; i < 100; i++)
        assert_non_null(lgc_continuation_new(lgc_this_thread(), &info, sizeof info));
    assert_at_least(statistics_now().released_continuations, 50);
    assert_int_equal(last_cycle_of(global_collector()).cause, LGC_CAUSE_ALLOCATION);
}
