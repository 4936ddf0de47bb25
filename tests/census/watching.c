/* When censuses are taken, and what they set off. */
#include "census/model.h"

#include <unistd.h>

static struct model_type growing, steady;

static uint64_t last_census_id(void)
{
    lgc_census census;
    lgc_get_census(&census, sizeof census, NULL, 0, 0);
    return census.cycle_id;
}

static uint64_t cycle_count(void)
{
    lgc_statistics statistics;
    lgc_get_statistics(&statistics, sizeof statistics);
    return statistics.cycles;
}

static void keep_ten(void *type)
{
    for (int i = 0; i < 10; i++)
        keep(model_allocate(type));
}

static void start_with_types(const char *options)
{
    start(options);
    growing = model_named_type("growing", 64);
    steady = model_named_type("steady", 128);
    run_apart(keep_ten, &steady);
}

TEST_UNDER(COLLECTING, the_switch_decides_whether_a_global_cycle_takes_one)
{
    start_with_types("");
    lgc_collect(LGC_CAUSE_EXPLICIT);
    assert_int_equal(last_census_id(), 0);
    lgc_set_census(true);
    assert_true(lgc_census_is_on());
    lgc_collect(LGC_CAUSE_EXPLICIT);
    assert_int_equal(last_census_id(), 2);
    assert_int_equal(census_entry("steady").objects, 10);
    lgc_set_census(false);
    lgc_collect(LGC_CAUSE_EXPLICIT);
    assert_int_equal(last_census_id(), 2);
}

TEST_UNDER(GENCON, a_scavenge_takes_none)
{
    start_with_types("census");
    lgc_collect_local();
    assert_int_equal(cycle_count(), 1);
    /* It is global where the kernel cannot track written pages. */
    bool has_percolated = !door_is_precise && last_cycle_of(global_collector()).cause == LGC_CAUSE_PERCOLATE;
    assert_int_equal(last_census_id(), has_percolated);
}

TEST_UNDER(COLLECTING, a_request_has_its_own_cause_and_ignores_explicit_gc)
{
    lgc_error error;
    lgc_cycle cycle;
    start_with_types("explicit-gc=off");
    assert_true(lgc_take_census(0, NULL));
    lgc_get_last_cycle(global_collector(), &cycle, sizeof cycle);
    assert_int_equal(cycle.id, last_census_id());
    assert_string_equal(lgc_cause_name(cycle.cause), "census");
    assert_refused(lgc_take_census(2, &error), error, "unknown");
}

TEST_UNDER(ANY_POLICY, the_timer_takes_one_when_the_program_next_allocates)
{
    start_with_types("census-interval=20 ms,control=off,initial-heap=64m");
    for (int round = 0; round < 3; round++) {
        uint64_t earlier_id = last_census_id();
        usleep(30000);
        make_garbage(MIB, SMALL_BYTES);
        assert_true(last_census_id() > earlier_id);
    }
}

TEST_UNDER(COLLECTING, the_timer_waits_for_its_interval)
{
    start_with_types("census-interval=1h");
    make_garbage(16 * MIB, SMALL_BYTES);
    assert_int_equal(last_census_id(), 0);
}

static struct alerts {
    unsigned censuses;
    unsigned count;
    lgc_event last;
    bool hook_was_refused;
} alerts;

static void note_event(const lgc_event *event, void *wanted)
{
    if (event->kind == LGC_EVENT_CENSUS) {
        alerts.censuses += under(NOGC) ? !event->cycle : event->cycle->id == last_census_id();
        alerts.hook_was_refused = !lgc_take_census(0, &(lgc_error){0});
    } else if (event->alert == (lgc_alert)(uintptr_t)wanted) {
        alerts.count++;
        alerts.last = *event;
    }
}

static void listen_for(lgc_alert alert)
{
    lgc_hook_add(LGC_EVENT_BIT(LGC_EVENT_CENSUS) | LGC_EVENT_BIT(LGC_EVENT_CENSUS_ALERT), note_event,
                 (void *)(uintptr_t)alert);
}

static void grow_and_count(int times)
{
    for (int i = 0; i < times; i++) {
        run_apart(keep_ten, &growing);
        lgc_take_census(0, NULL);
    }
}

TEST_UNDER(ANY_POLICY, growth_in_a_row_raises_one_alert_and_a_standstill_begins_anew)
{
    start_with_types("alert-growth=3");
    listen_for(LGC_ALERT_GROWTH);
    grow_and_count(3);
    assert_int_equal(alerts.count, 0);
    grow_and_count(1);
    lgc_census_entry entry = census_entry("growing");
    assert_int_equal(entry.growing_censuses, 3);
    assert_int_equal(entry.growth_bytes, entry.bytes / 4);
    assert_string_equal(alerts.last.name, "growing");
    assert_int_equal(alerts.last.bytes, entry.bytes);
    grow_and_count(2);
    lgc_take_census(0, NULL);
    grow_and_count(2);
    assert_int_equal(alerts.count, 1);
    grow_and_count(1);
    assert_int_equal(alerts.count, 2);
    assert_int_equal(alerts.censuses, 10);
    assert_true(alerts.hook_was_refused);
}

TEST_UNDER(ANY_POLICY, passing_a_share_of_the_heap_raises_one_alert)
{
    start_with_types("alert-share=20,initial-heap=32m,max-heap=32m");
    growing = model_named_type("growing", 256 * KIB);
    listen_for(LGC_ALERT_SHARE);
    grow_and_count(2);
    assert_int_equal(alerts.count, 0);
    grow_and_count(2);
    assert_int_equal(alerts.count, 1);
    assert_in_range(alerts.last.bytes, 30 * 256 * KIB, 31 * 256 * KIB);
}
