/* Asking for a collection, and the causes that both doors have. */
#include "management/harness/test.h"

#include <signal.h>

static const lgc_cause requestable_causes[] = {
    LGC_CAUSE_ALLOCATION, LGC_CAUSE_AGGRESSIVE, LGC_CAUSE_EXPLICIT, LGC_CAUSE_EXPLICIT_NO_COMPACTION,
    LGC_CAUSE_RELEASE,    LGC_CAUSE_DUMP,       LGC_CAUSE_IDLE,
};

TEST_UNDER(COLLECTING, each_requested_cause_frees_garbage_and_reaches_the_log)
{
    const char *log = scratch_file();
    start(formatted("initial-heap=16m,log=%s", log));
    for (size_t i = 0; i < COUNT_OF(requestable_causes); i++) {
        lgc_cause cause = requestable_causes[i];
        make_garbage(MIB, LARGE_BYTES);
        lgc_cycle cycle = collect_for(cause);
        assert_int_equal(cycle.cause, cause);
        assert_int_equal(cycle.type, requested_global_type());
        assert_string_equal(cycle.reason, "requested");
        assert_about(heap_now().usage.used_bytes, 0);
        assert_contains(read_file(log), formatted("id=%zu type=%s cause=%s ", (size_t)cycle.id,
                                                  under(BALANCED) ? "global-garbage-collect" : "global",
                                                  lgc_cause_name(cause)));
    }
}

SCENARIO(request_a_percolation)
{
    start("");
    lgc_collect(LGC_CAUSE_PERCOLATE);
}

TEST_UNDER(ANY_POLICY, requesting_one_of_the_collectors_own_causes_is_misuse)
{
    struct outcome outcome = run_scenario(request_a_percolation, "");
    assert_int_equal(outcome.signal, SIGABRT);
    assert_contains(outcome.output, "lucidgc: lgc_collect: ");
}

TEST_UNDER(NOGC, epsilon_cycle_frees_nothing)
{
    start("");
    make_garbage(8 * MIB, SMALL_BYTES);
    assert_int_equal(statistics_now().cycles, 0);
    lgc_cycle cycle = collect();
    assert_int_equal(cycle.type, LGC_CYCLE_EPSILON);
    assert_about(cycle.used_bytes_after, 8 * MIB);
    assert_about(heap_now().usage.used_bytes, 8 * MIB);
}

TEST_UNDER(ANY_POLICY, local_collection_is_a_scavenge_only_where_there_is_a_nursery)
{
    start("initial-heap=16m");
    make_garbage(2 * MIB, LARGE_BYTES);
    lgc_cycle cycle = scavenge();
    assert_int_equal(cycle.cause, LGC_CAUSE_ALLOCATION);
    assert_int_equal(cycle.type, requested_local_type());
    assert_about(heap_now().usage.used_bytes, under(GENERATIONAL | NOGC) ? 2 * MIB : 0);
}

TEST_UNDER(ANY_POLICY, disabling_explicit_collection_stops_just_the_two_explicit_causes)
{
    start("-Xdisableexplicitgc");
    for (size_t i = 0; i < COUNT_OF(requestable_causes); i++) {
        lgc_cause cause = requestable_causes[i];
        bool runs = cause != LGC_CAUSE_EXPLICIT && cause != LGC_CAUSE_EXPLICIT_NO_COMPACTION;
        uint64_t cycles = statistics_now().cycles;
        assert_int_equal(lgc_collect(cause), runs);
        assert_int_equal(statistics_now().cycles, cycles + runs);
    }
    assert_true(lgc_collect_local());
}

TEST_UNDER(COLLECTING, spent_budget_starts_a_global_cycle_for_allocation)
{
    start("");
    make_garbage(16 * MIB, LARGE_BYTES);
    lgc_cycle cycle = last_cycle_of(global_collector());
    assert_at_least(cycle.id, 1);
    assert_int_equal(cycle.cause, LGC_CAUSE_ALLOCATION);
    assert_string_not_equal(cycle.reason, "requested");
}

TEST_UNDER(COLLECTING, aggressive_cycle_follows_one_that_was_not_enough)
{
    start("max-heap=8m,excessive-ratio=100");
    keep_blobs(5 * MIB, LARGE_BYTES);
    record(EVENT(CYCLE_END) | EVENT(OUT_OF_MEMORY));
    assert_null(door_try_blob(4 * MIB));
    /* A concurrent cycle may have been open. */
    assert_in_range(recording.count, 3, under(OVERLAPPING) ? 4 : 3);
    assert_int_equal(last_record()[-2].cycle.cause, LGC_CAUSE_ALLOCATION);
    assert_int_equal(last_record()[-1].cycle.cause, LGC_CAUSE_AGGRESSIVE);
    assert_int_equal(last_record()->event.kind, LGC_EVENT_OUT_OF_MEMORY);
}

TEST_UNDER(COLLECTING, collect_every_starts_cycles_for_stress)
{
    start("collect-every=64k,initial-heap=16m");
    record(EVENT(CYCLE_END));
    make_garbage(2 * MIB, SMALL_BYTES);
    /* A concurrent cycle takes several turns, and under a nursery it asks for a local one too. */
    assert_in_range(count_of_cause(LGC_CAUSE_STRESS), under(OPTAVGPAUSE | METRONOME) ? 2 : 28,
                    under(GENERATIONAL) ? 40 : 32);
    assert_int_equal(count_of_cause(LGC_CAUSE_STRESS), recording.count);
}

static size_t bytes_given_back_by(lgc_cause cause)
{
    keep_blobs(24 * MIB, LARGE_BYTES);
    drop_from(0);
    size_t before_bytes = resident_bytes();
    collect_for(cause);
    size_t after_bytes = resident_bytes();
    return after_bytes < before_bytes ? before_bytes - after_bytes : 0;
}

TEST_UNDER(COLLECTING, release_and_idle_give_memory_back_where_a_normal_cycle_does_not)
{
    start("initial-heap=32m");
    assert_at_most(bytes_given_back_by(LGC_CAUSE_ALLOCATION), 4 * MIB);
    assert_at_least(bytes_given_back_by(LGC_CAUSE_RELEASE), 20 * MIB);
    assert_at_least(bytes_given_back_by(LGC_CAUSE_IDLE), 20 * MIB);
}
