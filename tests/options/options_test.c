#include "options/options.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define BEHAVIOUR(name) static void name(void **state __attribute__((unused)))

static struct options parsed(const char *text)
{
    struct options options = {0};
    struct options_error error;
    if (!options_parse(&options, text, &error) || !options_check(&options, &error))
        fail_msg("[%s] was refused: %s", text, error.message);
    return options;
}

static void assert_means(const char *text, const struct options *expected)
{
    struct options actual = parsed(text);
    assert_int_equal(actual.policy, expected->policy);
    assert_int_equal(actual.max_heap_bytes, expected->max_heap_bytes);
    assert_int_equal(actual.initial_heap_bytes, expected->initial_heap_bytes);
    assert_int_equal(actual.softmx_bytes, expected->softmx_bytes);
    assert_int_equal(actual.collect_every_bytes, expected->collect_every_bytes);
    assert_int_equal(actual.gc_threads, expected->gc_threads);
    assert_int_equal(actual.verify, expected->verify);
    assert_int_equal(actual.poison, expected->poison);
    assert_string_equal(actual.log_path, expected->log_path);
}

static void assert_refused(const char *text, const char *message_part)
{
    struct options options = {0};
    struct options_error error = {{0}};
    if (options_parse(&options, text, &error) && options_check(&options, &error))
        fail_msg("[%s] was accepted", text);
    if (!strstr(error.message, message_part) || strchr(error.message, '\n'))
        fail_msg("[%s] gave [%s], not one line with [%s]", text, error.message, message_part);
}

static size_t size_of(const char *text)
{
    size_t bytes = 0;
    if (!options_parse_size(text, &bytes))
        fail_msg("[%s] was refused", text);
    return bytes;
}

BEHAVIOUR(an_empty_list_chooses_nothing)
{
    assert_means("", &(struct options){0});
    assert_means(" ,\r\n", &(struct options){0});
    assert_means("\"\"", &(struct options){0});
}

BEHAVIOUR(each_key_sets_its_own_field)
{
    assert_means("policy=optthruput", &(struct options){.policy = POLICY_OPTTHRUPUT});
    assert_means("policy=nogc", &(struct options){.policy = POLICY_NOGC});
    assert_means("max-heap=2g", &(struct options){.max_heap_bytes = 2 * GIB});
    assert_means("initial-heap=3m", &(struct options){.initial_heap_bytes = 3 * MIB});
    assert_means("softmx=4m", &(struct options){.softmx_bytes = 4 * MIB});
    assert_means("collect-every=1", &(struct options){.collect_every_bytes = 1});
    assert_means("gc-threads=12", &(struct options){.gc_threads = 12});
    assert_means("verify", &(struct options){.verify = true});
    assert_means("poison", &(struct options){.poison = true});
    assert_means("log=-", &(struct options){.log_path = "-"});
}

BEHAVIOUR(openj9_spellings_mean_the_same)
{
    struct options expected = parsed("policy=nogc,max-heap=2g,initial-heap=64m,softmx=1g,gc-threads=4");
    assert_means("-Xgcpolicy:nogc -Xmx2g -Xms64m -Xsoftmx1g -Xgcthreads4", &expected);
    assert_means("-xgcpolicy:NOGC,-XMX2G,-Xms=64m,-Xsoftmx 1g,-Xgcthreads:4", &expected);
}

BEHAVIOUR(lists_are_read_as_people_type_them)
{
    static const char *const lists[] = {
        "policy=nogc verify max-heap=2g",
        "  policy = nogc , verify , max-heap = 2 GB  ",
        "POLICY=NoGC,Verify=ON,MAX_HEAP=2G,",
        "--policy nogc --verify --max-heap 2GiB",
        "policy=nogc\r\nverify\r\nmax-heap=2048m\r\n",
        "policy: nogc;\tverify yes; max-heap: 2 g",
        "\"policy=nogc,verify,max-heap=2g\"",
        "policy='nogc',verify=\"1\",max-heap=\"2 GB\"",
        "max-heap=2147483648 verify policy=nogc",
    };
    for (size_t index = 0; index < sizeof lists / sizeof lists[0]; index++)
        assert_means(lists[index],
                     &(struct options){.policy = POLICY_NOGC, .max_heap_bytes = 2 * GIB, .verify = true});
}

BEHAVIOUR(a_later_choice_replaces_an_earlier_one_and_keeps_the_rest)
{
    struct options options = parsed("max-heap=1g,log=a-long-name,poison");
    struct options_error error;
    assert_true(options_parse(&options, "max-heap=3g,log=b,max-heap=2g", &error));
    assert_int_equal(options.max_heap_bytes, 2 * GIB);
    assert_string_equal(options.log_path, "b");
    assert_true(options.poison);
}

BEHAVIOUR(switches_take_the_usual_words)
{
    assert_true(parsed("verify=on").verify && parsed("verify=yes").verify);
    assert_true(parsed("verify=True").verify && parsed("verify=1").verify);
    assert_false(parsed("verify,verify=off").verify || parsed("verify,verify no").verify);
    assert_false(parsed("verify,verify=FALSE").verify || parsed("verify,verify=0").verify);
    assert_refused("verify=maybe", "verify \"maybe\" is neither on nor off; try on or off");
}

BEHAVIOUR(file_names_keep_their_characters)
{
    assert_string_equal(parsed("log=/Logs/a=b:c_d's.log,verify").log_path, "/Logs/a=b:c_d's.log");
    assert_string_equal(parsed("log=\" a, b\",verify").log_path, " a, b");
    assert_string_equal(parsed("log = 'a \"b\" ''c'''").log_path, "a \"b\" 'c'");
    assert_string_equal(parsed("log=gc.log\r\n").log_path, "gc.log");
    assert_string_equal(parsed("log=verify").log_path, "verify");
    assert_refused("log=\"a,verify", "no closing quote");
    assert_refused("log=my file", "in quotes");
}

BEHAVIOUR(a_file_name_must_fit_a_path)
{
    char text[sizeof "log=" + PATH_MAX];
    snprintf(text, sizeof text, "log=%0*d", PATH_MAX - 1, 0);
    assert_int_equal(strlen(parsed(text).log_path), PATH_MAX - 1);
    snprintf(text, sizeof text, "log=%0*d", PATH_MAX, 0);
    assert_refused(text, "...\" is too long; try");
}

BEHAVIOUR(units_are_powers_of_1024)
{
    assert_int_equal(size_of("0"), 0);
    assert_int_equal(size_of("4096"), 4096);
    assert_int_equal(size_of("010 bytes"), 10);
    assert_int_equal(size_of("3kB"), 3 * KIB);
    assert_int_equal(size_of(" 512Mi\r\n"), 512 * MIB);
    assert_int_equal(size_of("1.5 GB"), 1536 * MIB);
    assert_int_equal(size_of(".25g"), 256 * MIB);
    assert_int_equal(size_of("0.1k"), 102);
    assert_int_equal(size_of("0.99999999999999999999999999t"), 1024 * GIB - 1);
}

BEHAVIOUR(what_is_not_a_size_is_refused)
{
    static const char *const texts[] = {"", "g", ".g", "2.g", "1.5", "2x", "2gg", "0x10", "1e9", "-1", "1 2"};
    size_t bytes = 0;
    for (size_t index = 0; index < sizeof texts / sizeof texts[0]; index++)
        if (options_parse_size(texts[index], &bytes))
            fail_msg("[%s] was accepted", texts[index]);
    assert_refused("max-heap=2x", "max-heap \"2x\" is not a size; try 512m or 2g");
    assert_refused("-Xms1,5g", "initial-heap \"1,5g\" is not a size");
    assert_refused("collect-every=1 000 000", "\"1 000 000\" is not a size");
    assert_refused("max-heap='2\nx'", "is not a size");
}

BEHAVIOUR(numbers_out_of_range_are_refused)
{
    assert_refused("max-heap=18446744073711648768", "is too large");
    assert_refused("max-heap=16777217t", "is too large");
    assert_refused("max-heap=8388608t", "is too large");
    assert_refused("max-heap=-2g", "is negative");
    assert_refused("max-heap=512", "is too small");
    assert_refused("softmx=0", "softmx \"0\" is zero");
    assert_refused("collect-every=0.0001k", "is zero");
    assert_refused("gc-threads=0", "is too small; try a whole number from 1 to 1024");
    assert_refused("gc-threads=-1", "is negative");
    assert_refused("gc-threads=4294967297", "is too large");
    assert_refused("gc-threads=1k", "is not a count");
}

BEHAVIOUR(a_missing_value_does_not_swallow_the_next_option)
{
    assert_refused("max-heap", "max-heap needs a value; try 512m or 2g");
    assert_refused("-Xmx -Xms1g", "max-heap needs a value");
    assert_refused("log= verify", "log needs a value");
    assert_refused("log=,verify", "log needs a value");
    assert_refused("log=''", "log needs a value");
    assert_refused("verify=", "verify needs a value");
}

BEHAVIOUR(unknown_names_are_refused_with_the_choices)
{
    assert_refused("verify,maxheap=2g", "option \"maxheap=2g\" is unknown; choose from policy, max-heap");
    assert_refused("-Xmn1g", "\"-Xmn1g\" is unknown");
    assert_refused("verifying", "is unknown");
    assert_refused("=", "is unknown");
    assert_refused("policy=fast", "policy \"fast\" is unknown; try optthruput or nogc");
    assert_refused("-Xgcpolicy:gencon", "policy \"gencon\" is not available; try optthruput or nogc");
}

BEHAVIOUR(contradictions_are_refused)
{
    assert_refused("-Xms2g -Xmx1.5g", "initial-heap 2g is above max-heap 1536m");
    assert_refused("-Xsoftmx2g -Xmx1g", "softmx 2g is above max-heap 1g");
    assert_refused("-Xms2g -Xsoftmx1g", "initial-heap 2g is above softmx 1g");
    assert_refused("policy=nogc,collect-every=1m", "no effect under policy nogc");
    assert_int_equal(parsed("-Xms1g -Xsoftmx1g -Xmx1g").softmx_bytes, GIB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_list_chooses_nothing),
        cmocka_unit_test(each_key_sets_its_own_field),
        cmocka_unit_test(openj9_spellings_mean_the_same),
        cmocka_unit_test(lists_are_read_as_people_type_them),
        cmocka_unit_test(a_later_choice_replaces_an_earlier_one_and_keeps_the_rest),
        cmocka_unit_test(switches_take_the_usual_words),
        cmocka_unit_test(file_names_keep_their_characters),
        cmocka_unit_test(a_file_name_must_fit_a_path),
        cmocka_unit_test(units_are_powers_of_1024),
        cmocka_unit_test(what_is_not_a_size_is_refused),
        cmocka_unit_test(numbers_out_of_range_are_refused),
        cmocka_unit_test(a_missing_value_does_not_swallow_the_next_option),
        cmocka_unit_test(unknown_names_are_refused_with_the_choices),
        cmocka_unit_test(contradictions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
