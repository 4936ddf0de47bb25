/* The collector's threads and their CPU time. */
#include "management/harness/test.h"

static uint64_t own_cpu_ns(void)
{
    return clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

/* On a busy machine a worker may get no turn in some cycles. */
static lgc_cycle collect_until_helped(void)
{
    lgc_cycle cycle = collect();
    for (int i = 0; i < 1000 && cycle.threads == 1; i++)
        cycle = collect();
    return cycle;
}

static void sleep_in_hook(const lgc_event *event, void *data)
{
    (void)event;
    (void)data;
    sleep_ns(10 * MILLISECOND_NS);
}

static void collect_against_own_clock(void)
{
    uint64_t reported_ns = statistics_now().main_cpu_ns;
    uint64_t spent_ns = own_cpu_ns();
    collect();
    spent_ns = own_cpu_ns() - spent_ns;
    assert_in_range(statistics_now().main_cpu_ns - reported_ns, spent_ns / 2, spent_ns);
}

TEST_UNDER(COLLECTING, main_cpu_time_is_that_of_whichever_thread_collects)
{
    start("gc-threads=1");
    keep_tree(8 * MIB);
    /* So that no concurrent cycle is open, whose earlier time would be reported too. */
    collect();
    lgc_hook_add(EVENT(PAUSE_START), sleep_in_hook, NULL);
    collect_against_own_clock();
    struct peer *peer = peer_start();
    peer_run(peer, collect_against_own_clock);
    peer_end(peer);
}

TEST_UNDER(ANY_POLICY, program_time_is_not_collection_time)
{
    start("initial-heap=32m,nursery=16m");
    make_garbage(4 * MIB, SMALL_BYTES);
    assert_int_equal(statistics_now().main_cpu_ns, 0);
    assert_int_equal(statistics_now().worker_cpu_ns, 0);
    assert_int_equal(statistics_now().last_threads, 0);
}

TEST_UNDER(COLLECTING, one_gc_thread_has_no_workers)
{
    start("gc-threads=1");
    keep_tree(4 * MIB);
    assert_int_equal(collect().threads, 1);
    lgc_statistics statistics = statistics_now();
    assert_int_equal(statistics.most_threads, 1);
    assert_int_equal(statistics.last_threads, 1);
    assert_int_equal(statistics.worker_cpu_ns, 0);
    assert_int_equal(thread_count(), 1);
}

TEST_UNDER(COLLECTING, workers_are_counted_as_they_take_part)
{
    start("gc-threads=3");
    keep_tree(8 * MIB);
    lgc_cycle cycle = collect_until_helped();
    /* One may be left from marking in the background. */
    assert_in_range(thread_count(), 3, under(OVERLAPPING) ? 4 : 3);
    assert_in_range(cycle.threads, 2, 3);
    assert_int_equal(statistics_now().last_threads, cycle.threads);
    assert_int_equal(statistics_now().most_threads, 3);
}

TEST_UNDER(COLLECTING, worker_cpu_time_is_what_the_other_threads_spent)
{
    start("gc-threads=2");
    keep_tree(8 * MIB);
    for (int i = 0; i < 5; i++)
        collect_until_helped();
    uint64_t reported_ns = statistics_now().worker_cpu_ns;
    uint64_t own_ns = own_cpu_ns();
    uint64_t others_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID) - own_ns;
    assert_in_range(reported_ns, others_ns / 4, others_ns);
}

static uint64_t threads_for_a_tiny_heap(void)
{
    keep_tree(4 * KIB);
    collect();
    return thread_count();
}

TEST_UNDER(COLLECTING, dynamic_threads_stay_away_from_a_tiny_heap)
{
    assert_int_equal(measured_with("gc-threads=3,dynamic-threads=on", threads_for_a_tiny_heap), 1);
    assert_int_equal(measured_with("gc-threads=3,dynamic-threads=off", threads_for_a_tiny_heap), 3);
    assert_int_equal(measured_with("gc-threads=3", threads_for_a_tiny_heap), 3);
}

TEST_UNDER(COLLECTING, dynamic_threads_help_with_a_large_heap)
{
    start("gc-threads=2,dynamic-threads=on");
    keep_tree(8 * MIB);
    assert_int_equal(collect_until_helped().threads, 2);
}

TEST_UNDER(COLLECTING, threads_follow_the_affinity_by_default)
{
    use_one_processor();
    start("dynamic-threads=off");
    collect();
    assert_int_equal(statistics_now().most_threads, 1);
    assert_int_equal(setting_of("gc-threads").number, 1);
    assert_int_equal(thread_count(), 1);
}
