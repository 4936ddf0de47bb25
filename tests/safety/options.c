/* LUCIDGC_OPTIONS as the library takes it. */
#include "support/test.h"

#include <stdio.h>

TEST_WITH(nogc_never_collects, "LUCIDGC_OPTIONS=policy=nogc")
{
    GC_word before = GC_get_gc_no();
    struct batch *batch = batch_dropped();
    make_garbage(64 * MIB);
    GC_gcollect_and_unmap();
    GC_collect_a_little();
    assert_kept(batch);
    assert_int_equal(GC_get_gc_no(), before);
    assert_at_least(GC_get_heap_size(), 64 * MIB);
}

TEST_WITH(nogc_runs_out_of_memory_at_the_maximum, "LUCIDGC_OPTIONS=policy=nogc,max-heap=16m")
{
    GC_set_warn_proc(GC_ignore_warn_proc);
    size_t count = 0;
    while (count < 100 && GC_malloc(MIB - 8))
        count++;
    assert_in_range(count, 12, 16);
}

TEST_WITH(nogc_reuses_what_is_freed, "LUCIDGC_OPTIONS=policy=nogc,max-heap=16m")
{
    for (size_t i = 0; i < 100000; i++) {
        void *object = GC_malloc(i % 100 ? 1000 : 100000);
        assert_non_null(object);
        GC_free(object);
    }
}

TEST_WITH(openj9_spellings_take_effect, "LUCIDGC_OPTIONS=-Xgcpolicy:optthruput,-Xms8m,-Xmx16m,-Xgcthreads3")
{
    assert_at_least(GC_get_heap_size(), 8 * MIB);
    assert_null(GC_malloc(32 * MIB));
    assert_reclaimed(batch_dropped());
    GC_start_mark_threads();
    assert_int_equal(GC_get_parallel(), 2);
}

SCENARIO(allocate_and_say_so)
{
    assert_non_null(GC_malloc(8));
    puts("allocated");
}

static void assert_refused(const char *options, const char *culprit)
{
    char environment[100];
    snprintf(environment, sizeof environment, "LUCIDGC_OPTIONS=%s", options);
    struct outcome outcome = run_scenario(allocate_and_say_so, environment);
    assert_starts_with(outcome.output, "lucidgc: ");
    assert_contains(outcome.output, culprit);
    assert_lacks(outcome.output, "allocated");
    assert_in_range(outcome.exit_status, 1, 255);
}

COLD_TEST(a_bad_option_stops_the_start_and_is_named)
{
    assert_string_equal(output_of(allocate_and_say_so, "LUCIDGC_OPTIONS="), "allocated\n");
    assert_refused("verify,no-such-option", "no-such-option");
    assert_refused("policy=magic", "policy");
    assert_refused("max-heap=2x", "max-heap");
    assert_refused("softmx=", "softmx");
    assert_refused("gc-threads=many", "gc-threads");
    assert_refused("collect-every=99999999999999999999g", "collect-every");
    assert_refused("initial-heap=64m,max-heap=16m", "initial-heap");
    assert_refused("log=/dev/null/cannot/exist", "log");
}
