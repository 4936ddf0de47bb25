/* Counts, IDs, times and sizes of cycles. */
#include "management/harness/test.h"

#define DELAY_NS (3 * MILLISECOND_NS)

static void run_assorted_cycles(void)
{
    for (int round = 0; round < 3; round++) {
        keep_blobs(256 * KIB, SMALL_BYTES);
        make_garbage(2 * MIB, SMALL_BYTES);
        scavenge();
        collect();
    }
}

static void assert_no_current_cycle(void)
{
    lgc_cycle cycle;
    memset(&cycle, 1, sizeof cycle);
    lgc_get_current_cycle(&cycle, sizeof cycle);
    assert_int_equal(cycle.id | cycle.start_ns | cycle.end_ns | cycle.total_pause_ns | cycle.longest_pause_ns,
                     0);
}

TEST_UNDER(ANY_POLICY, collectors_count_their_own_cycles_and_pauses)
{
    start("");
    assert_int_equal(statistics_now().cycles, 0);
    record(EVENT(CYCLE_END));
    run_assorted_cycles();
    assert_at_least(recording.count, 6);
    assert_int_equal(statistics_now().cycles, recording.count);
    for (size_t index = 0; index <= global_collector(); index++) {
        lgc_collector collector = collector_at(index);
        lgc_collector counted = {0};
        uint64_t last_id = 0;
        for (size_t i = 0; i < recording.count; i++) {
            const lgc_cycle *cycle = &recording.records[i].cycle;
            if ((cycle->type == LGC_CYCLE_SCAVENGE || cycle->type == LGC_CYCLE_PARTIAL) ==
                collector.is_local) {
                counted.cycles++;
                counted.total_pause_ns += cycle->total_pause_ns;
                last_id = cycle->id;
            }
        }
        assert_int_equal(collector.cycles, counted.cycles);
        assert_int_equal(collector.total_pause_ns, counted.total_pause_ns);
        assert_int_equal(last_cycle_of(index).id, last_id);
    }
}

TEST_UNDER(ANY_POLICY, hooks_see_the_id_of_the_cycle_that_starts_or_ends)
{
    start("");
    record(EVENT(CYCLE_START) | EVENT(CYCLE_END));
    run_assorted_cycles();
    assert_at_least(recording.count, 12);
    for (size_t i = 0; i < recording.count; i++) {
        const struct record *seen = &recording.records[i];
        bool ends = i % 2;
        assert_int_equal(seen->event.kind, ends ? LGC_EVENT_CYCLE_END : LGC_EVENT_CYCLE_START);
        assert_int_equal(seen->cycle.id, i / 2 + 1);
        assert_int_equal(seen->current.id, seen->cycle.id);
        assert_int_equal(seen->current.type, seen->cycle.type);
        assert_int_equal(seen->current.cause, seen->cycle.cause);
        assert_int_equal(seen->current.start_ns, recording.records[i - ends].event.time_ns);
        assert_int_equal(seen->current.end_ns, ends ? seen->event.time_ns : 0);
        assert_true(strlen(seen->current.reason) > 0);
    }
}

TEST_UNDER(ANY_POLICY, outside_a_cycle_its_id_and_times_are_zero)
{
    start("");
    assert_no_current_cycle();
    assert_int_equal(last_cycle_of(global_collector()).id, 0);
    collect();
    assert_no_current_cycle();
    assert_int_equal(last_cycle_of(global_collector() + 1).id, 0);
    record(EVENT(ALLOCATION_SAMPLED));
    lgc_set_sampling_interval(0);
    new_node();
    assert_int_equal(last_record()->current.id, 0);
    assert_null(last_record()->event.cycle);
}

static void collect_often(void)
{
    for (int i = 0; i < 20; i++)
        assert_true(i % 2 ? lgc_collect(LGC_CAUSE_EXPLICIT) : lgc_collect_local());
}

TEST_UNDER(ANY_POLICY, ids_stay_unique_when_two_threads_collect)
{
    start("");
    struct peer *peer = peer_start();
    record(EVENT(CYCLE_END));
    peer_begin(peer, collect_often);
    collect_often();
    peer_await(peer);
    assert_int_equal(recording.count, 40);
    for (size_t i = 0; i < recording.count; i++)
        assert_int_equal(recording.records[i].current.id, i + 1);
    peer_end(peer);
}

static void delay(const lgc_event *event, void *data)
{
    (void)data;
    if (event->kind == LGC_EVENT_CYCLE_START || event->phase == LGC_PHASE_WEAK)
        sleep_ns(DELAY_NS);
}

TEST_UNDER(ANY_POLICY, times_count_from_the_start_of_the_collector)
{
    uint64_t before_start_ns = clock_ns(CLOCK_MONOTONIC);
    start("");
    uint64_t after_start_ns = clock_ns(CLOCK_MONOTONIC);
    lgc_hook_add(EVENT(CYCLE_START), delay, NULL);
    sleep_ns(DELAY_NS);
    uint64_t before_ns = clock_ns(CLOCK_MONOTONIC);
    lgc_cycle cycle = collect();
    uint64_t after_ns = clock_ns(CLOCK_MONOTONIC);
    assert_at_least(cycle.start_ns, before_ns - after_start_ns);
    assert_in_range(cycle.end_ns, cycle.start_ns + DELAY_NS, after_ns - before_start_ns);
    assert_at_most(cycle.end_ns - cycle.start_ns, after_ns - before_ns);
}

static void assert_pause_holds_one_delay(lgc_cycle cycle)
{
    assert_in_range(cycle.total_pause_ns, DELAY_NS, cycle.end_ns - cycle.start_ns - DELAY_NS);
    assert_int_equal(cycle.longest_pause_ns, cycle.total_pause_ns);
}

TEST_UNDER(COLLECTING, pause_includes_a_delay_inside_it_but_not_one_before_it)
{
    start("");
    lgc_hook_add(EVENT(CYCLE_START) | EVENT(PHASE_START), delay, NULL);
    assert_pause_holds_one_delay(collect());
    assert_pause_holds_one_delay(scavenge());
}

TEST_UNDER(COLLECTING, cycle_reports_the_heap_before_and_after)
{
    start("initial-heap=64m,min-heap=2m");
    keep_blobs(2 * MIB, LARGE_BYTES);
    make_garbage(5 * MIB, LARGE_BYTES);
    size_t total_bytes = heap_now().usage.total_bytes;
    lgc_cycle cycle = collect_for(LGC_CAUSE_RELEASE);
    assert_about(cycle.used_bytes_before, 7 * MIB);
    assert_about(cycle.used_bytes_after, 2 * MIB);
    assert_int_equal(cycle.total_bytes_before, total_bytes);
    assert_int_equal(cycle.total_bytes_after, heap_now().usage.total_bytes);
    assert_true(cycle.total_bytes_after < total_bytes);
}
