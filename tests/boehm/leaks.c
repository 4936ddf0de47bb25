/* The leak-finding mode. */
#include "support/finalization.h"
#include "support/test.h"

#include <signal.h>

static void *held[BATCH];

static void leak_hold_and_free(void)
{
    GC_init();
    for (size_t i = 0; i < 20; i++) {
        GC_debug_malloc(40, "lost.c", 11);
        held[i] = GC_debug_malloc(40, "held.c", 22);
        GC_debug_free(GC_debug_malloc(40, "freed.c", 33));
    }
    collect_times(2);
    GC_reachable_here(held);
}

SCENARIO(leak)
{
    leak_hold_and_free();
}

SCENARIO(leak_with_the_setter)
{
    GC_set_find_leak(1);
    assert_int_equal(GC_get_find_leak(), 1);
    leak_hold_and_free();
}

static void assert_only_the_lost_reported(const char *output)
{
    assert_contains(output, "lost.c:11");
    assert_lacks(output, "held.c");
    assert_lacks(output, "freed.c");
}

COLD_TEST(lost_objects_are_reported_with_their_site)
{
    assert_only_the_lost_reported(output_of(leak_with_the_setter, ""));
}

COLD_TEST(the_environment_turns_leak_finding_on)
{
    assert_string_equal(output_of(leak, ""), "");
    assert_only_the_lost_reported(output_of(leak, "GC_FIND_LEAK=1"));
    assert_only_the_lost_reported(output_of(leak, "GC_FIND_LEAK=1 GC_FINDLEAK_DELAY_FREE=1"));
}

COLD_TEST(abort_on_leak_aborts_after_the_report)
{
    struct outcome outcome = run_scenario(leak, "GC_FIND_LEAK=1 GC_ABORT_ON_LEAK=1");
    assert_int_equal(outcome.signal, SIGABRT);
    assert_contains(outcome.output, "lost.c:11");
}

SCENARIO(leak_and_exit)
{
    GC_init();
    for (size_t i = 0; i < 20; i++)
        GC_debug_malloc(40, "lost.c", 11);
}

COLD_TEST(leaks_are_looked_for_at_exit)
{
    assert_contains(output_of(leak_and_exit, "GC_FIND_LEAK=1"), "lost.c:11");
}

SCENARIO(free_everything)
{
    GC_init();
    for (size_t i = 0; i < BATCH; i++)
        held[i] = i % 2 ? GC_malloc(1 + i * i) : GC_malloc_atomic(1 + i);
    for (size_t i = 0; i < BATCH; i++)
        GC_free(held[i]);
    explicit_bzero(held, sizeof held);
    collect_times(2);
}

COLD_TEST(a_program_that_frees_everything_gets_no_report)
{
    assert_string_equal(output_of(free_everything, "GC_FIND_LEAK=1 GC_ABORT_ON_LEAK=1"), "");
}

static void describe(void *object, char *description)
{
    (void)object;
    memcpy(description, "a widget", sizeof "a widget");
}

SCENARIO(leak_described_objects)
{
    GC_init();
    GC_register_describe_type_fn(GC_I_NORMAL, describe);
    leak_hold_and_free();
}

COLD_TEST(a_report_uses_the_description_of_the_kind)
{
    assert_contains(output_of(leak_described_objects, "GC_FIND_LEAK=1"), "a widget");
}

TEST_WITH(links_and_finalizers_are_off_while_finding_leaks, "GC_FIND_LEAK=1")
{
    static size_t finalized;
    assert_int_equal(GC_general_register_disappearing_link(held, GC_malloc(8)), GC_UNIMPLEMENTED);
    drop_counted_objects(&finalized);
    collect_and_finalize();
    assert_int_equal(finalized, 0);
}
