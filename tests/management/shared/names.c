/* Which pools and collectors each policy has. */
#include "management/harness/test.h"

static void assert_pools(const char *tenured_names)
{
    lgc_pool pools[MOST_POOLS];
    size_t count = lgc_get_pools(pools, MOST_POOLS, sizeof *pools);
    const char *names = "";
    for (size_t i = 0; i < count; i++)
        names = formatted("%s%s%s", names, i ? " " : "", pools[i].name);
    assert_string_equal(
        names, formatted("%s%s", under(GENCON) ? "nursery-allocate nursery-survivor " : "", tenured_names));
}

static void assert_collector(size_t index, const char *name, bool is_local)
{
    lgc_collector collector = collector_at(index);
    assert_string_equal(collector.name, name);
    assert_int_equal(collector.is_local, is_local);
    assert_string_equal(collector.action, is_local ? "end of minor GC" : "end of major GC");
}

TEST_UNDER(ANY_POLICY, heap_names_its_policy)
{
    start("");
    assert_string_equal(heap_now().policy, tested_policy());
    assert_int_equal(heap_now().collects, under(COLLECTING));
}

TEST_UNDER(TENURED | NOGC, only_the_precise_door_has_a_large_object_area_by_default)
{
    start("");
    assert_pools(door_is_precise && under(COLLECTING) ? "tenured-SOA tenured-LOA" : "tenured");
}

TEST_UNDER(TENURED, large_object_area_splits_the_tenured_pool)
{
    start("large-object-area=on");
    assert_pools("tenured-SOA tenured-LOA");
}

TEST_UNDER(TENURED | NOGC, tenured_is_one_pool_without_the_large_object_area)
{
    start("-Xnoloa");
    assert_pools("tenured");
}

TEST_UNDER(BALANCED | METRONOME, pools_of_regions_and_of_one_heap_have_no_large_object_area)
{
    start("large-object-area=on");
    assert_pools(under(METRONOME) ? "heap"
                                  : "balanced-eden balanced-survivor balanced-old balanced-reserved");
}

TEST_UNDER(ANY_POLICY, collectors_are_those_of_the_policy)
{
    start("");
    assert_int_equal(global_collector(), under(GENERATIONAL) ? 1 : 0);
    assert_collector(global_collector(),
                     under(NOGC)       ? "epsilon"
                     : under(BALANCED) ? "global garbage collect"
                                       : "global",
                     false);
    if (under(GENERATIONAL))
        assert_collector(0, under(BALANCED) ? "partial gc" : "scavenge", true);
}

TEST_UNDER(ANY_POLICY, scavenge_manages_the_nursery_and_the_other_collectors_everything)
{
    start("");
    for (size_t pool = 0; pool <= last_pool(); pool++) {
        assert_true(lgc_collector_manages(global_collector(), pool));
        if (under(GENERATIONAL))
            assert_int_equal(lgc_collector_manages(0, pool), under(BALANCED) || pool < small_pool());
    }
    assert_false(lgc_collector_manages(global_collector() + 1, 0));
    assert_false(lgc_collector_manages(global_collector(), last_pool() + 1));
}

TEST_UNDER(ANY_POLICY, single_pool_mode_has_fixed_names)
{
    start("single-pool");
    assert_int_equal(lgc_get_pools(NULL, 0, sizeof(lgc_pool)), 1);
    assert_string_equal(pool_at(0).name, "Java heap");
    assert_collector(global_collector(), "MarkSweepCompact", false);
    assert_true(lgc_collector_manages(global_collector(), 0));
    if (under(GENERATIONAL)) {
        assert_collector(0, "Copy", true);
        assert_int_equal(lgc_collector_manages(0, 0), under(BALANCED));
    }
}

TEST_UNDER(ANY_POLICY, causes_types_and_phases_have_texts_of_their_own)
{
    for (lgc_cause cause = 0; cause <= LGC_CAUSE_CHECKPOINT; cause++) {
        assert_non_null(lgc_cause_name(cause));
        for (lgc_cause other = 0; other < cause; other++)
            assert_string_not_equal(lgc_cause_name(cause), lgc_cause_name(other));
    }
    for (lgc_phase phase = 0; phase <= LGC_PHASE_COMPACT; phase++) {
        assert_non_null(lgc_phase_name(phase));
        for (lgc_phase other = 0; other < phase; other++)
            assert_string_not_equal(lgc_phase_name(phase), lgc_phase_name(other));
    }
    assert_string_equal(lgc_cycle_type_name(LGC_CYCLE_GLOBAL), "global");
    assert_string_equal(lgc_cycle_type_name(LGC_CYCLE_SCAVENGE), "scavenge");
    assert_string_equal(lgc_cycle_type_name(LGC_CYCLE_EPSILON), "epsilon");
    assert_null(lgc_cause_name((lgc_cause)1000));
    assert_null(lgc_phase_name((lgc_phase)1000));
    assert_null(lgc_cycle_type_name((lgc_cycle_type)1000));
}
