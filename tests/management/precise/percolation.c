/* Local collections that become global, and collections that achieve too little. */
#include "management/precise/runtime.h"

static void assert_local_request_percolates(lgc_cause cause)
{
    uint64_t scavenges = collector_at(0).cycles;
    uint64_t cycles = statistics_now().cycles;
    assert_true(lgc_collect_local());
    assert_int_equal(collector_at(0).cycles, scavenges);
    assert_int_equal(statistics_now().cycles, cycles + 1);
    assert_int_equal(last_cycle_of(global_collector()).cause, cause);
    assert_int_equal(last_cycle_of(global_collector()).type, requested_global_type());
}

TEST_UNDER(GENERATIONAL, lack_of_tenured_room_percolates_and_then_does_so_aggressively)
{
    start("max-heap=16m,nursery=4m,excessive-ratio=100");
    record(EVENT(CYCLE_END));
    keep_until_full(SMALL_BYTES);
    const struct record *first = first_of_cause(LGC_CAUSE_PERCOLATE);
    const struct record *again = first_of_cause(LGC_CAUSE_PERCOLATE_AGGRESSIVE);
    assert_int_equal(first->cycle.type, requested_global_type());
    assert_at_least(first->cycle.used_bytes_before, 8 * MIB);
    assert_true(first < again);
    assert_int_equal(again[-1].cycle.cause, LGC_CAUSE_PERCOLATE);

    drop_from(0);
    collect();
    assert_int_equal(scavenge().type, requested_local_type());
}

TEST_UNDER(GENERATIONAL, critical_region_percolates_and_nothing_moves)
{
    start("compact=always");
    keep_blobs(64 * KIB, SMALL_BYTES);
    size_t garbage = watch(new_node());
    const uintptr_t *places = note_places();
    lgc_critical_begin(lgc_this_thread());
    assert_local_request_percolates(LGC_CAUSE_PERCOLATE_CRITICAL);
    assert_null(watched(garbage));
    allocate_until_cycle();
    assert_int_equal(collector_at(0).cycles, 0);
    assert_int_equal(count_moved(places), 0);
    lgc_critical_end(lgc_this_thread());
    scavenge();
}

static void make_loader_and_anonymous_type(void)
{
    assert_non_null(lgc_loader_new(lgc_this_thread(), "passing", new_node(), NULL));
    define_type(
        (lgc_type_info){.name = "lambda", .bytes = sizeof(struct blob), .anonymous_owner = new_node()});
}

TEST_UNDER(GENERATIONAL, many_loaders_and_anonymous_types_percolate_for_unloading)
{
    start("-Xgc:classUnloadingKickoffThreshold=6");
    for (uint64_t round = 1; round <= 2; round++) {
        for (int i = 0; i < 3; i++) {
            scavenge();
            make_loader_and_anonymous_type();
        }
        assert_local_request_percolates(LGC_CAUSE_PERCOLATE_UNLOADING);
        assert_int_equal(statistics_now().unloaded_loaders, 3 * round);
        assert_int_equal(statistics_now().unloaded_anonymous_types, 3 * round);
    }
}

/* Leaves a fiftieth of a full heap to large objects, which only a global cycle frees.
 * Returns how many allocations then fail. */
static uint64_t failures_in_a_nearly_full_heap(void)
{
    keep_until_full(LARGE_BYTES);
    drop_from(kept.count - kept.count / 50);
    collect();
    record(EVENT(CYCLE_END));
    uint64_t failures = 0;
    while (recording.count < 20)
        failures += !door_try_blob(LARGE_BYTES);
    assert_int_equal(count_of_cause(LGC_CAUSE_EXCESSIVE) > 0, failures > 0);
    drop_from(0);
    make_garbage(8 * MIB, SMALL_BYTES);
    return failures;
}

TEST_UNDER(COLLECTING, excessive_collection_fails_an_allocation_unless_it_is_allowed)
{
    assert_at_least(measured_with("max-heap=8m,-Xgc:excessiveGCratio=1", failures_in_a_nearly_full_heap), 1);
    assert_int_equal(measured_with("max-heap=8m,excessive-ratio=100", failures_in_a_nearly_full_heap), 0);
}

TEST_UNDER(COLLECTING, cycles_that_free_much_are_never_excessive)
{
    start("max-heap=4m,excessive-ratio=1");
    record(EVENT(CYCLE_END));
    keep_tree(MIB);
    make_garbage(32 * MIB, LARGE_BYTES);
    assert_at_least(recording.count, 8);
    assert_int_equal(count_of_cause(LGC_CAUSE_EXCESSIVE), 0);
}

static bool clears_soft_references(lgc_cause cause)
{
    size_t soft = keep(lgc_soft_new(lgc_this_thread(), new_node()));
    collect_for(cause);
    return !watched(soft);
}

TEST_UNDER(COLLECTING, only_aggressive_causes_clear_soft_references)
{
    start("");
    assert_false(clears_soft_references(LGC_CAUSE_ALLOCATION));
    assert_false(clears_soft_references(LGC_CAUSE_EXPLICIT));
    assert_false(clears_soft_references(LGC_CAUSE_DUMP));
    assert_true(clears_soft_references(LGC_CAUSE_AGGRESSIVE));
    assert_true(clears_soft_references(LGC_CAUSE_RELEASE));
}

TEST_UNDER(GENCON, promotion_that_spends_the_budget_makes_the_next_cycle_global)
{
    start("nursery=1m,concurrent-mark=off");
    while (collector_at(global_collector()).cycles == 0)
        keep_blobs(16 * KIB, SMALL_BYTES);
    assert_int_equal(last_cycle_of(global_collector()).cause, LGC_CAUSE_ALLOCATION);
    while (collector_at(global_collector()).cycles == 1) {
        keep_blobs(256 * KIB, SMALL_BYTES);
        assert_true(lgc_collect_local());
    }
    assert_int_equal(last_cycle_of(global_collector()).cause, LGC_CAUSE_PERCOLATE);
}
