#include "options/file_name.h"
#include "options/table.h"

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
    const char *key = options_first_difference(&actual, expected);
    if (key)
        fail_msg("[%s] gave an unexpected %s", text, key);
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

static const struct {
    const char *text;
    struct options meaning;
} samples[] = {
    {"policy=gencon", {.policy = POLICY_GENCON}},
    {"policy=optthruput", {.policy = POLICY_OPTTHRUPUT}},
    {"policy=nogc", {.policy = POLICY_NOGC}},
    {"max-heap=4g", {.max_heap_bytes = 4 * GIB}},
    {"initial-heap=3m", {.initial_heap_bytes = 3 * MIB}},
    {"softmx=4m", {.softmx_bytes = 4 * MIB}},
    {"collect-every=1", {.collect_every_bytes = 1}},
    {"gc-threads=12", {.gc_threads = 12}},
    {"verify", {.verify = true}},
    {"poison", {.poison = true}},
    {"log=-", {.log_path = "-"}},
    {"min-heap=5m", {.min_heap_bytes = 5 * MIB}},
    {"gc-time-ratio=19", {.gc_time_ratio = 19}},
    {"dynamic-threads", {.dynamic_threads = SWITCH_ON}},
    {"explicit-gc=off", {.explicit_gc = SWITCH_OFF}},
    {"checkpoint-threads=256", {.checkpoint_threads = 256}},
    {"single-pool", {.single_pool = true}},
    {"large-object-area=no", {.large_object_area = SWITCH_OFF}},
    {"nursery=6m", {.nursery_bytes = 6 * MIB}},
    {"min-nursery=7m", {.min_nursery_bytes = 7 * MIB}},
    {"max-nursery=8m", {.max_nursery_bytes = 8 * MIB}},
    {"new-ratio=2", {.new_ratio = 2}},
    {"initial-tenure=3", {.initial_tenure = 3}},
    {"max-tenure=5", {.max_tenure = 5}},
    {"buffers=off", {.buffers = SWITCH_OFF}},
    {"min-buffer=1k", {.min_buffer_bytes = KIB}},
    {"initial-buffer=4k", {.initial_buffer_bytes = 4 * KIB}},
    {"buffer-waste=64", {.buffer_waste_bytes = 64}},
    {"off-heap-from=2m", {.off_heap_from_bytes = 2 * MIB}},
    {"compact=auto", {.compact = COMPACT_AUTO}},
    {"compact=always", {.compact = COMPACT_ALWAYS}},
    {"compact=never", {.compact = COMPACT_NEVER}},
    {"continuations=created", {.continuations = TRACK_CREATED}},
    {"continuations=started", {.continuations = TRACK_STARTED}},
    {"continuations=never", {.continuations = TRACK_NEVER}},
    {"unload-after=9", {.unload_after = 9}},
    {"excessive-ratio=50", {.excessive_ratio = 50}},
    {"jfr=a.jfr", {.jfr_path = "a.jfr"}},
    {"jfr-max-size=10MiB", {.jfr_max_bytes = 10 * MIB}},
    {"verbose-gc=b.xml", {.verbose_gc_path = "b.xml"}},
    {"verbose-gc-files=3", {.verbose_gc_files = 3}},
    {"verbose-gc-cycles=70", {.verbose_gc_cycles = 70}},
    {"tgc=c.txt", {.tgc_path = "c.txt"}},
    {"tgc-level=brief", {.tgc_level = TGC_BRIEF}},
    {"allocation-statistics=off", {.allocation_statistics = SWITCH_OFF}},
    {"fragmentation-estimate=local", {.fragmentation_estimate = ESTIMATE_LOCAL}},
    {"control=Thread", {.control = CONTROL_THREAD}},
    {"concurrent-threads=3", {.concurrent_threads = 3}},
    {"concurrent-mark=off", {.concurrent_mark = SWITCH_OFF}},
    {"pause-target=20ms", {.pause_target_ns = 20000000}},
    {"quantum=0.5ms", {.quantum_ns = 500000}},
    {"utilization=80", {.utilization = 80}},
    {"census", {.census = true}},
    {"census-interval=1.5 min", {.census_interval_ns = 90000000000}},
    {"census-interval=250MS", {.census_interval_ns = 250000000}},
    {"census-references", {.census_references = true}},
    {"alert-share=30", {.alert_share = 30}},
    {"alert-growth=7", {.alert_growth = 7}},
    {"sites=off", {.sites = SWITCH_OFF}},
    {"sample-interval=64k", {.sample_interval_bytes = 64 * KIB}},
    {"pprof=d.pb", {.pprof_path = "d.pb"}},
    {"dump=e.heapsnapshot", {.dump_path = "e.heapsnapshot"}},
};

BEHAVIOUR(each_key_sets_its_own_field)
{
    for (size_t index = 0; index < sizeof samples / sizeof samples[0]; index++) {
        struct options actual = parsed(samples[index].text);
        assert_memory_equal(&actual, &samples[index].meaning, sizeof actual);
    }
}

BEHAVIOUR(a_difference_is_named_by_its_key)
{
    for (size_t index = 0; index < sizeof samples / sizeof samples[0]; index++) {
        const char *key = options_first_difference(&(struct options){0}, &samples[index].meaning);
        assert_non_null(key);
        assert_int_equal(strlen(key), strcspn(samples[index].text, "="));
        assert_memory_equal(key, samples[index].text, strlen(key));
    }
    struct options one = parsed("log=a-long-name,log=b,max-tenure=3,softmx=1g");
    struct options other = parsed("log=b,max-tenure=3,softmx=1g");
    assert_null(options_first_difference(&one, &other));
    other = parsed("log=b,max-tenure=4,softmx=2g");
    assert_string_equal(options_first_difference(&one, &other), "softmx");
}

/* C lets a text fill its array exactly, without a word about the missing terminator. */
BEHAVIOUR(every_text_in_the_tables_is_terminated)
{
    for (const struct option_declaration *option = option_table; option->key[0]; option++)
        assert_false(option->key[sizeof option->key - 1] || option->help[sizeof option->help - 1]);
    for (const struct choice_declaration *choice = choice_table; choice->name[0]; choice++)
        assert_false(choice->name[sizeof choice->name - 1]);
    for (const struct spelling_declaration *spelling = spelling_table; spelling->openj9[0]; spelling++)
        assert_false(spelling->openj9[sizeof spelling->openj9 - 1] ||
                     spelling->implied_value[sizeof spelling->implied_value - 1]);
}

BEHAVIOUR(openj9_spellings_mean_the_same)
{
    struct options expected = parsed("policy=nogc,max-heap=2g,initial-heap=64m,softmx=1g,gc-threads=4");
    assert_means("-Xgcpolicy:nogc -Xmx2g -Xms64m -Xsoftmx1g -Xgcthreads4", &expected);
    assert_means("-xgcpolicy:NOGC,-XMX2G,-Xms=64m,-Xsoftmx 1g,-Xgcthreads:4", &expected);
    expected = parsed("nursery=2m,min-nursery=1m,max-nursery=3m,new-ratio=4,checkpoint-threads=5");
    assert_means("-Xmn2m -Xmns1m -Xmnx3m -XX:NewRatio=4 -XX:CheckpointGCThreads=5", &expected);
    expected = parsed("initial-tenure=2,min-buffer=32,initial-buffer=4k,unload-after=7,excessive-ratio=80");
    assert_means("-Xgc:scvTenureAge=2 -Xgc:tlhMinimumSize=32 -Xgc:tlhInitialSize=4k "
                 "-Xgc:classUnloadingKickoffThreshold=7 -Xgc:excessiveGCratio=80",
                 &expected);
    assert_means("-Xgc:scvTenureAge=2,tlhMinimumSize=32,tlhInitialSize=4k,classUnloadingKickoffThreshold=7,"
                 "excessiveGCratio=80",
                 &expected);
}

BEHAVIOUR(some_openj9_spellings_imply_their_value)
{
    struct options expected = parsed("explicit-gc=on,large-object-area=on,compact=always");
    assert_means("-Xenableexplicitgc -Xloa,-Xcompactgc", &expected);
    expected = parsed("explicit-gc=off,large-object-area=off,compact=never");
    assert_means("-Xloa -Xdisableexplicitgc;-Xnoloa -Xnocompactgc", &expected);
    assert_refused("-Xloa=off", "\"-Xloa=off\" is unknown");
    assert_refused("-Xloaverify", "\"-Xloaverify\" is unknown");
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
    assert_string_equal(parsed("log = nursery").log_path, "nursery");
    assert_string_equal(parsed("log buffers").log_path, "buffers");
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

static void assert_range(const char *key, size_t lowest, size_t highest, const char *advice)
{
    const size_t values[] = {lowest, highest, lowest - 1, highest + 1};
    for (size_t index = 0; index < sizeof values / sizeof values[0]; index++) {
        char text[64];
        snprintf(text, sizeof text, "%s=%zu", key, values[index]);
        if (values[index] >= lowest && values[index] <= highest)
            parsed(text);
        else
            assert_refused(text, advice);
    }
}

BEHAVIOUR(each_range_includes_its_ends_and_is_named)
{
    assert_range("gc-time-ratio", 1, 10000, "from 1 to 10000");
    assert_range("checkpoint-threads", 1, 1024, "from 1 to 1024");
    assert_range("new-ratio", 1, 1000, "from 1 to 1000");
    assert_range("initial-tenure", 1, 14, "from 1 to 14");
    assert_range("max-tenure", 1, 14, "from 1 to 14");
    assert_range("unload-after", 1, 1000000, "from 1 to 1000000");
    assert_range("excessive-ratio", 1, 100, "from 1 to 100");
    assert_range("min-buffer", 16, 16 * KIB, "try a size from 16 to 16k");
    assert_range("initial-buffer", 16, 64 * KIB, "try a size from 16 to 64k");
    assert_range("buffer-waste", 16, 16 * KIB, "try a size from 16 to 16k");
    assert_range("nursery", 256 * KIB, PTRDIFF_MAX, "try a size of 256k or more");
    assert_range("min-nursery", 256 * KIB, PTRDIFF_MAX, "try a size of 256k or more");
    assert_range("max-nursery", 256 * KIB, PTRDIFF_MAX, "try a size of 256k or more");
    assert_range("off-heap-from", MIB, PTRDIFF_MAX, "try a size of 1m or more");
}

BEHAVIOUR(a_missing_value_does_not_swallow_the_next_option)
{
    assert_refused("max-heap", "max-heap needs a value; try 512m or 2g");
    assert_refused("-Xmx -Xms1g", "max-heap needs a value");
    assert_refused("compact buffers", "compact needs a value; try auto, always or never");
    assert_refused("log= verify", "log needs a value");
    assert_refused("log=,verify", "log needs a value");
    assert_refused("log=''", "log needs a value");
    assert_refused("verify=", "verify needs a value");
}

BEHAVIOUR(unknown_names_are_refused_with_the_choices)
{
    assert_refused("fast", "option \"fast\" is unknown; choose from policy, max-heap");
    assert_refused("-Xss1m", "\"-Xss1m\" is unknown");
    assert_refused("verifying", "is unknown");
    assert_refused("=", "is unknown");
    assert_refused(
        "policy=fast",
        "policy \"fast\" is unknown; try gencon, optthruput, nogc, optavgpause, balanced or metronome");
    assert_refused("continuations=always", "\"always\" is unknown; try created, started or never");
}

BEHAVIOUR(a_near_miss_is_answered_with_the_likely_keys)
{
    assert_refused("verify,maxheap=2g", "option \"maxheap=2g\" is unknown; try max-heap");
    assert_refused("--Max_Nusrery 2m", "is unknown; try max-nursery");
    assert_refused("tenure=3", "is unknown; try initial-tenure or max-tenure");
}

BEHAVIOUR(the_longest_refusal_is_not_cut_short)
{
    char text[1000];
    snprintf(text, sizeof text, "log=a %0900d", 0);
    assert_refused(text, "and the others in \"man lucidgc\"");
}

BEHAVIOUR(contradictions_are_refused)
{
    assert_refused("-Xms2g -Xmx1.5g", "initial-heap 2g is above max-heap 1536m");
    assert_refused("-Xsoftmx2g -Xmx1g", "softmx 2g is above max-heap 1g");
    assert_refused("-Xms2g -Xsoftmx1g", "initial-heap 2g is above softmx 1g");
    assert_refused("policy=nogc,collect-every=1m", "no effect under policy nogc");
    assert_refused("min-heap=2g -Xms1g", "min-heap 2g is above initial-heap 1g");
    assert_refused("min-heap=2g -Xsoftmx1g", "min-heap 2g is above softmx 1g");
    assert_refused("min-heap=2g -Xmx1g", "min-heap 2g is above max-heap 1g");
    assert_refused("-Xmns2m -Xmnx1m", "min-nursery 2m is above max-nursery 1m");
    assert_refused("-Xmns2m -Xmn1m", "min-nursery 2m is above nursery 1m");
    assert_refused("-Xmn2m -Xmnx1m", "nursery 2m is above max-nursery 1m");
    assert_refused("-Xmn8m -Xmx8m", "nursery 8m is not below max-heap 8m");
    assert_refused("-Xmns8m -Xmx8m", "min-nursery 8m is not below max-heap 8m");
    assert_refused("-Xmnx9m -Xmx8m", "max-nursery 9m is not below max-heap 8m");
    assert_refused("initial-tenure=5,max-tenure=4", "initial-tenure 5 is above max-tenure 4");
    parsed("min-heap=1g -Xms1g -Xsoftmx1g -Xmx1g -Xmns4m -Xmnx4m initial-tenure=4 max-tenure=4");
}

BEHAVIOUR(the_recorder_has_its_openj9_spellings)
{
    assert_means("-Xverbosegclog:gc.xml,verify",
                 &(struct options){.verbose_gc_path = "gc.xml", .verify = true});
    assert_means("-Xverbosegclog:gc.xml,3,100 poison", &(struct options){.verbose_gc_path = "gc.xml",
                                                                         .verbose_gc_files = 3,
                                                                         .verbose_gc_cycles = 100,
                                                                         .poison = true});
    assert_means("-Xverbosegclog:'a b',4",
                 &(struct options){.verbose_gc_path = "a b", .verbose_gc_files = 4});
    assert_means("-verbose:gc", &(struct options){.verbose_gc_path = "-"});
    assert_means("-Xtgc:largeAllocation", &(struct options){.tgc_level = TGC_BRIEF});
    assert_means("-xtgc:LARGEALLOCATIONVERBOSE,file=t.txt",
                 &(struct options){.tgc_level = TGC_VERBOSE, .tgc_path = "t.txt"});
    assert_refused("-Xverbosegclog:gc.xml,0,5", "verbose-gc-files \"0\" is too small");
    assert_refused("-Xtgc:parallel", "is unknown");
    assert_refused("census-interval=2g", "is not a length of time; try 500ms");
    assert_refused("census-interval=0", "is too short");
    assert_refused("jfr-max-size=10", "try a size of 256k or more");
}

BEHAVIOUR(pauses_are_read_as_people_type_them)
{
    static const char *const texts[] = {"quantum=0.5",         "quantum=.5 ms",    "quantum=500us",
                                        "quantum 500 \u00B5s", "quantum=500000ns", "quantum=0.0005s"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_means(texts[i], &(struct options){.quantum_ns = 500000});
    assert_means("-XX:MaxGCPauseMillis=200", &(struct options){.pause_target_ns = 200000000});
    assert_means("-Xgc:targetPauseTime=3,targetUtilization=80",
                 &(struct options){.pause_target_ns = 3000000, .utilization = 80});
    assert_means("-Xconcurrentbackground2 -Xgc:noConcurrentMark",
                 &(struct options){.concurrent_threads = 2, .concurrent_mark = SWITCH_OFF});
    assert_means("census-interval=2", &(struct options){.census_interval_ns = 2000000000});
    assert_refused("quantum=499us", "is too short; try 0.5ms");
    assert_refused("pause-target=20k", "is not a length of time");
}

BEHAVIOUR(wishes_that_the_policy_contradicts_are_refused)
{
    assert_refused("policy=optavgpause -Xgc:noConcurrentMark", "can be off only under policy gencon");
    assert_refused("policy=optthruput,concurrent-mark", "never marks concurrently");
    assert_refused("policy=metronome,quantum=3,pause-target=2", "quantum is above pause-target");
    assert_refused("policy=metronome,quantum=6.1,utilization=90", "leaves the collector 6.0 ms of every 60");
    parsed("policy=metronome,quantum=6,pause-target=6,utilization=90");
    parsed("policy=optthruput,concurrent-mark=off,quantum=3,pause-target=2");
}

static void assert_expands(const char *name, struct file_naming naming, const char *expected)
{
    char path[PATH_MAX];
    assert_true(file_name_expand(name, naming, path));
    assert_string_equal(path, expected);
}

BEHAVIOUR(a_file_name_gets_the_process_and_the_sequence)
{
    assert_expands("a-%p-%pid.%%p.50%", (struct file_naming){.process_id = 42}, "a-42-42.%p.50%");
    assert_expands("x.d/a.b.jfr", (struct file_naming){42, 0, 1}, "x.d/a.b.42.jfr");
    assert_expands("x.d/.jfr", (struct file_naming){42, 0, 2}, "x.d/.jfr.42-2");
    assert_expands("a%p.jfr", (struct file_naming){42, 0, 1}, "a42-2.jfr");
    assert_expands("gc.xml", (struct file_naming){42, 7, 1}, "gc.42.xml.007");
    assert_expands("gc-%seq.xml", (struct file_naming){42, 7, 0}, "gc-007.xml");
    assert_true(file_name_has_process("%%%p"));
    assert_false(file_name_has_process("%%p%"));
}

BEHAVIOUR(a_folder_is_never_expanded_and_a_long_name_is_refused)
{
    char name[PATH_MAX];
    char path[PATH_MAX];
    assert_true(file_name_in_folder("/100%pure", "%p", name));
    assert_expands(name, (struct file_naming){.process_id = 42}, "/100%pure/42");
    memset(name, 'a', sizeof name - 1);
    name[sizeof name - 1] = '\0';
    assert_true(file_name_expand(name, (struct file_naming){0}, path));
    assert_false(file_name_expand(name, (struct file_naming){.alternative = 1}, path));
    assert_false(file_name_in_folder("/", name, path));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_list_chooses_nothing),
        cmocka_unit_test(each_key_sets_its_own_field),
        cmocka_unit_test(a_difference_is_named_by_its_key),
        cmocka_unit_test(every_text_in_the_tables_is_terminated),
        cmocka_unit_test(openj9_spellings_mean_the_same),
        cmocka_unit_test(some_openj9_spellings_imply_their_value),
        cmocka_unit_test(lists_are_read_as_people_type_them),
        cmocka_unit_test(a_later_choice_replaces_an_earlier_one_and_keeps_the_rest),
        cmocka_unit_test(switches_take_the_usual_words),
        cmocka_unit_test(file_names_keep_their_characters),
        cmocka_unit_test(a_file_name_must_fit_a_path),
        cmocka_unit_test(units_are_powers_of_1024),
        cmocka_unit_test(what_is_not_a_size_is_refused),
        cmocka_unit_test(numbers_out_of_range_are_refused),
        cmocka_unit_test(each_range_includes_its_ends_and_is_named),
        cmocka_unit_test(a_missing_value_does_not_swallow_the_next_option),
        cmocka_unit_test(unknown_names_are_refused_with_the_choices),
        cmocka_unit_test(a_near_miss_is_answered_with_the_likely_keys),
        cmocka_unit_test(the_longest_refusal_is_not_cut_short),
        cmocka_unit_test(contradictions_are_refused),
        cmocka_unit_test(the_recorder_has_its_openj9_spellings),
        cmocka_unit_test(pauses_are_read_as_people_type_them),
        cmocka_unit_test(wishes_that_the_policy_contradicts_are_refused),
        cmocka_unit_test(a_file_name_gets_the_process_and_the_sequence),
        cmocka_unit_test(a_folder_is_never_expanded_and_a_long_name_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
