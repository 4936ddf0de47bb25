#include "test.h"

#include <signal.h>
#include <stdlib.h>

static void assert_refused(lgc_setup setup, const char *text)
{
    lgc_error error;
    assert_false(lgc_start(&setup, sizeof setup, &error));
    assert_contains(error.message, text);
    assert_lacks(error.message, "\n");
}

COLD_TEST(the_default_policy_is_gencon)
{
    assert_true(lgc_start(NULL, 0, NULL));
    assert_string_equal(heap_now().policy, "gencon");
}

COLD_TEST(a_start_may_follow_refusals)
{
    assert_refused((lgc_setup){.options = "max-heap=2x"}, "max-heap \"2x\"");
    assert_refused((lgc_setup){.options = "policy=nogc,colour=red"}, "colour");
    assert_refused((lgc_setup){.options = "nursery=64m,max-heap=32m"}, "nursery");
    start_runtime(NULL);
    assert_string_equal(heap_now().policy, "gencon");
    assert_list(*keep_list(100000), 100000);
}

COLD_TEST(a_second_start_is_refused)
{
    start_runtime("policy=optthruput");
    assert_refused((lgc_setup){.options = "policy=nogc"}, "already");
    assert_string_equal(heap_now().policy, "optthruput");
}

COLD_TEST(a_wrong_option_in_the_environment_is_refused)
{
    setenv("LUCIDGC_OPTIONS", "compact=sometimes", 1);
    assert_refused((lgc_setup){0}, "sometimes");
}

COLD_TEST(the_environment_overrides_only_the_defaults_that_it_names)
{
    setenv("LUCIDGC_OPTIONS", "max-heap=64m", 1);
    start_runtime("policy=optthruput,max-heap=32m");
    assert_int_equal(heap_now().usage.max_bytes, 64 * MIB);
    assert_string_equal(heap_now().policy, "optthruput");
}

SCENARIO(start_wrongly_without_an_error)
{
    assert_false(lgc_start(&(lgc_setup){.options = "max-heap=2x"}, sizeof(lgc_setup), NULL));
}

COLD_TEST(a_refusal_goes_to_standard_error_if_nobody_takes_it)
{
    assert_contains(output_of(start_wrongly_without_an_error, ""), "max-heap \"2x\"");
}

COLD_TEST(high_tags_below_the_top_17_bits_are_refused)
{
    assert_refused((lgc_setup){.tagging.high_tag = UINT64_C(1) << 46}, "17");
    assert_refused((lgc_setup){.tagging.ignored_high_bits = UINT64_C(1) << 46}, "17");
}

COLD_TEST(a_setup_is_read_only_as_far_as_its_size)
{
    lgc_setup setup = {.options = "policy=nogc", .tagging.high_tag = 1};
    assert_true(lgc_start(&setup, offsetof(lgc_setup, tagging), NULL));
    assert_false(heap_now().collects);
}

COLD_TEST(a_setup_from_a_later_version_is_taken)
{
    struct {
        lgc_setup setup;
        uint64_t later[8];
    } longer = {.setup.options = "policy=nogc"};
    assert_true(lgc_start(&longer.setup, sizeof longer, NULL));
    assert_false(heap_now().collects);
}

COLD_TEST(starting_makes_no_thread_and_no_signal_handler)
{
    struct sigaction before[NSIG] = {0};
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &before[number]);
    start_runtime("gc-threads=4");
    assert_int_equal(thread_count(), 1);
    collect_both_ways();
    for (int number = 1; number < NSIG; number++) {
        struct sigaction after;
        if (sigaction(number, NULL, &after) == 0)
            assert_true(after.sa_handler == before[number].sa_handler);
    }
}

SCENARIO(attach_before_the_start)
{
    lgc_attach(0);
}

COLD_TEST(attaching_before_the_start_aborts)
{
    assert_aborts(attach_before_the_start, (const char *[]){"lgc_attach", "lgc_start", NULL});
}
