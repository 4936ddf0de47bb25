/* Adding and removing hooks, and what a hook may do. */
#include "management/harness/test.h"

static char calls[16];
static lgc_hook *doomed;

static void note_call(const lgc_event *event, void *letter)
{
    (void)event;
    calls[strlen(calls)] = *(const char *)letter;
}

static void remove_doomed(const lgc_event *event, void *letter)
{
    note_call(event, letter);
    lgc_hook_remove(doomed);
    doomed = NULL;
}

static void add_another(const lgc_event *event, void *letter)
{
    remove_doomed(event, letter);
    assert_non_null(lgc_hook_add(EVENT(CYCLE_END), note_call, "b"));
}

TEST_UNDER(ANY_POLICY, hooks_run_in_the_order_of_adding_until_they_are_removed)
{
    start("");
    collect();
    lgc_hook_add(EVENT(CYCLE_END), note_call, "a");
    lgc_hook *middle = lgc_hook_add(EVENT(CYCLE_END), note_call, "b");
    lgc_hook_add(EVENT(CYCLE_END), note_call, "c");
    lgc_hook_add(EVENT(REINITIALIZED), note_call, "x");
    collect();
    lgc_hook_remove(middle);
    lgc_hook_remove(NULL);
    lgc_hook_add(EVENT(CYCLE_END), note_call, "d");
    collect();
    assert_string_equal(calls, "abcacd");
}

TEST_UNDER(ANY_POLICY, hook_can_remove_itself)
{
    start("");
    doomed = lgc_hook_add(EVENT(CYCLE_START) | EVENT(CYCLE_END), remove_doomed, "a");
    lgc_hook_add(EVENT(CYCLE_START), note_call, "b");
    collect();
    collect();
    assert_string_equal(calls, "abb");
}

TEST_UNDER(ANY_POLICY, hook_can_remove_the_next_one)
{
    start("");
    lgc_hook_add(EVENT(CYCLE_END), remove_doomed, "a");
    doomed = lgc_hook_add(EVENT(CYCLE_END), note_call, "b");
    lgc_hook_add(EVENT(CYCLE_END), note_call, "c");
    collect();
    assert_string_equal(calls, "ac");
}

TEST_UNDER(ANY_POLICY, hook_can_add_another)
{
    start("");
    doomed = lgc_hook_add(EVENT(CYCLE_START), add_another, "a");
    collect();
    collect();
    assert_string_equal(calls, "abb");
}

static void try_to_collect(const lgc_event *event, void *count)
{
    (void)event;
    assert_false(lgc_collect(LGC_CAUSE_EXPLICIT));
    assert_false(lgc_collect_local());
    ++*(size_t *)count;
}

TEST_UNDER(ANY_POLICY, hook_cannot_collect)
{
    start("");
    size_t count = 0;
    lgc_hook_add(LGC_ALL_EVENTS, try_to_collect, &count);
    lgc_set_sampling_interval(0);
    new_node();
    collect();
    assert_at_least(count, 3);
    assert_int_equal(statistics_now().cycles, 1);
}

static void read_everything(const lgc_event *event, void *count)
{
    (void)event;
    assert_int_equal(lgc_get_allocations(NULL, 0, sizeof(lgc_allocation)), 2);
    assert_int_equal(own_allocation().total_bytes, MIB);
    assert_about(heap_now().usage.used_bytes, MIB);
    assert_int_equal(collector_at(global_collector()).cycles, statistics_now().cycles);
    assert_int_equal(setting_of("softmx").number, lgc_softmx());
    lgc_set_sampling_interval(++*(size_t *)count);
}

TEST_UNDER(ANY_POLICY, hook_can_use_the_interface_at_every_point_of_a_cycle)
{
    start("");
    struct peer *peer = peer_start();
    keep_blobs(MIB, LARGE_BYTES);
    size_t count = 0;
    lgc_hook *hook = lgc_hook_add(LGC_ALL_EVENTS, read_everything, &count);
    collect();
    lgc_hook_remove(hook);
    assert_at_least(count, 2);
    assert_int_equal(lgc_sampling_interval(), count);
    peer_end(peer);
}

static atomic_bool hook_is_running;
static atomic_size_t hook_calls;

static void linger(const lgc_event *event, void *data)
{
    (void)event;
    (void)data;
    assert_false(atomic_exchange(&hook_is_running, true));
    hook_calls++;
    sleep_ns(MILLISECOND_NS / 10);
    hook_is_running = false;
}

static void allocate_and_rest(void)
{
    new_node();
    give_way();
}

TEST_UNDER(ANY_POLICY, removed_hook_is_not_running_on_another_thread)
{
    start("");
    lgc_set_sampling_interval(0);
    struct peer *peer = peer_start_repeating(allocate_and_rest);
    for (int round = 0; round < 20; round++) {
        size_t seen = hook_calls;
        lgc_hook *hook = lgc_hook_add(EVENT(ALLOCATION_SAMPLED), linger, NULL);
        while (hook_calls == seen)
            give_way();
        lgc_hook_remove(hook);
        assert_false(hook_is_running);
        seen = hook_calls;
        give_way();
        assert_int_equal(hook_calls, seen);
    }
    peer_end(peer);
}

static void allocate_some(void)
{
    for (int i = 0; i < 50; i++)
        new_node();
}

TEST_UNDER(ANY_POLICY, one_hook_runs_at_a_time)
{
    start("");
    struct peer *peer = peer_start();
    lgc_hook_add(EVENT(ALLOCATION_SAMPLED), linger, NULL);
    lgc_set_sampling_interval(0);
    peer_begin(peer, allocate_some);
    allocate_some();
    peer_await(peer);
    assert_int_equal(hook_calls, 100);
    peer_end(peer);
}
