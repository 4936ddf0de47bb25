/* The events of a cycle, of resizing and of running out of memory. */
#include "management/harness/test.h"

#include <unistd.h>

#define CYCLE_EVENTS                                                                                         \
    (EVENT(CYCLE_START) | EVENT(CYCLE_END) | EVENT(PAUSE_START) | EVENT(PAUSE_END) | EVENT(PHASE_START) |    \
     EVENT(PHASE_END))

/* Checks that phases nest in the pause and the pause in the cycle. Returns a bit for each phase that ran. */
static unsigned checked_phases(uint64_t id)
{
    unsigned phases = 0;
    bool paused = false;
    assert_int_equal(recording.records[0].event.kind, LGC_EVENT_CYCLE_START);
    assert_int_equal(last_record()->event.kind, LGC_EVENT_CYCLE_END);
    assert_int_equal(count_of_kind(LGC_EVENT_PAUSE_START), 1);
    assert_int_equal(count_of_kind(LGC_EVENT_PHASE_START), count_of_kind(LGC_EVENT_PHASE_END));
    for (size_t i = 1; i < recording.count; i++) {
        const struct record *seen = &recording.records[i];
        assert_int_equal(seen->cycle.id, id);
        assert_int_equal(seen->current.id, id);
        assert_at_least(seen->event.time_ns, seen[-1].event.time_ns);
        if (seen->event.kind == LGC_EVENT_PAUSE_START || seen->event.kind == LGC_EVENT_PAUSE_END)
            paused = seen->event.kind == LGC_EVENT_PAUSE_START;
        if (seen->event.kind == LGC_EVENT_PHASE_END) {
            assert_int_equal(seen[-1].event.kind, LGC_EVENT_PHASE_START);
            assert_int_equal(seen[-1].event.phase, seen->event.phase);
            assert_int_equal(paused, seen->event.phase != LGC_PHASE_RECLAIM);
            phases |= 1U << seen->event.phase;
        }
    }
    assert_false(paused);
    return phases;
}

TEST_UNDER(COLLECTING, global_cycle_marks_inside_one_pause)
{
    start("");
    record(CYCLE_EVENTS);
    lgc_cycle cycle = collect();
    unsigned phases = checked_phases(cycle.id);
    for (lgc_phase phase = LGC_PHASE_STOP; phase <= LGC_PHASE_RESUME; phase++)
        assert_true(phases & 1U << phase);
    assert_int_equal(first_of_kind(LGC_EVENT_PAUSE_END)->event.time_ns -
                         first_of_kind(LGC_EVENT_PAUSE_START)->event.time_ns,
                     cycle.total_pause_ns);
}

TEST_UNDER(GENERATIONAL, scavenge_copies_instead_of_marking)
{
    start("");
    record(CYCLE_EVENTS);
    unsigned phases = checked_phases(scavenge().id);
    assert_true(phases & 1U << LGC_PHASE_COPY);
    assert_false(phases & 1U << LGC_PHASE_MARK);
}

static atomic_size_t steps;

static void step(void)
{
    steps++;
}

static void check_that_nobody_steps(const lgc_event *event, void *count)
{
    if (event->phase != LGC_PHASE_WEAK)
        return;
    size_t seen = steps;
    sleep_ns(3 * MILLISECOND_NS);
    assert_int_equal(steps, seen);
    ++*(size_t *)count;
}

TEST_UNDER(COLLECTING, other_threads_stand_still_in_a_pause)
{
    start("");
    struct peer *peer = peer_start_repeating(step);
    while (!steps)
        give_way();
    size_t count = 0;
    lgc_hook_add(EVENT(PHASE_START), check_that_nobody_steps, &count);
    collect();
    assert_int_equal(count, 1);
    peer_end(peer);
}

static void collect_once(void)
{
    collect();
}

TEST_UNDER(ANY_POLICY, hooks_run_on_the_thread_that_caused_the_event)
{
    start("gc-threads=2");
    struct peer *peer = peer_start();
    record(CYCLE_EVENTS);
    peer_run(peer, collect_once);
    assert_at_least(recording.count, 2);
    for (size_t i = 0; i < recording.count; i++)
        assert_int_equal(recording.records[i].thread_id, peer->thread_id);
    collect();
    assert_int_equal(last_record()->thread_id, gettid());
    peer_end(peer);
}

TEST_UNDER(ANY_POLICY, every_change_of_the_total_is_announced)
{
    start("");
    record(EVENT(HEAP_RESIZED));
    size_t first_bytes = heap_now().usage.total_bytes;
    for (int step = 1; step <= 120; step++) {
        keep_blobs(128 * KIB, step % 2 ? KIB : LARGE_BYTES);
        if (step % 60 == 0) {
            drop_from(0);
            collect_for(LGC_CAUSE_RELEASE);
        }
        assert_int_equal(recording.count ? last_record()->event.bytes : first_bytes,
                         heap_now().usage.total_bytes);
    }
    assert_at_least(recording.count, 3);
    for (size_t i = 1; i < recording.count; i++)
        assert_int_not_equal(recording.records[i].event.bytes, recording.records[i - 1].event.bytes);
}

TEST_UNDER(ANY_POLICY, each_failed_request_is_announced_once)
{
    start("max-heap=4m");
    record(EVENT(OUT_OF_MEMORY));
    assert_null(door_try_blob(8 * MIB));
    assert_int_equal(recording.count, 1);
    assert_int_equal(last_record()->event.bytes, 8 * MIB);
    keep_until_full(KIB);
    assert_int_equal(recording.count, 2);
    assert_int_equal(last_record()->event.bytes, KIB);
    assert_int_equal(last_record()->event.type, door_blob_type());
}
