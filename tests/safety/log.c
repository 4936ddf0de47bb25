/* The log of one line for each cycle. */
#include "support/test.h"

#include <fcntl.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define TO_STDERR "LUCIDGC_OPTIONS=log=-"

enum {
    LIVE_KIB = 2048,
    GARBAGE_KIB = 8192
};

/* What follows " key=" in the line. */
static const char *field(const char *line, const char *key)
{
    char label[32];
    snprintf(label, sizeof label, " %s=", key);
    assert_contains(line, label);
    return strstr(line, label) + strlen(label);
}

static void assert_matches(const char *line, const char *pattern)
{
    regex_t expression;
    assert_int_equal(regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB), 0);
    check_text(regexec(&expression, line, 0, NULL, 0) == 0, line, "match", pattern, __FILE__, __LINE__);
    regfree(&expression);
}

static const char *log_option(const char *path)
{
    char *environment = NULL;
    assert_true(asprintf(&environment, "LUCIDGC_OPTIONS=log=%s", path) > 0);
    return environment;
}

static size_t cycles_started;

static void count_cycle(void)
{
    cycles_started++;
}

SCENARIO(collect_for_several_reasons)
{
    GC_init();
    GC_set_start_callback(count_cycle);
    struct list *list = list_new(MIB);
    make_garbage(128 * MIB);
    collect();
    GC_gcollect_and_unmap();
    GC_reachable_here(list);
    printf("%zu\n", cycles_started);
}

COLD_TEST(each_cycle_writes_one_line_of_fields_with_a_rising_id)
{
    const char *path = scratch_file();
    struct outcome outcome = run_scenario(collect_for_several_reasons, log_option(path));
    assert_int_equal(outcome.exit_status, 0);
    char prefix[32];
    snprintf(prefix, sizeof prefix, "[lucidgc %d] id=", outcome.pid);

    size_t lines = 0;
    unsigned long last_id = 0;
    double last_start = 0;
    for (char *line = strtok(read_file(path), "\n"); line; line = strtok(NULL, "\n"), lines++) {
        assert_starts_with(line, prefix);
        assert_matches(line, "^[^]]+]( [a-z_-]+=[^ ]+)+$");
        assert_matches(line,
                       " id=[0-9]+ type=global cause=[a-z]+ start=[0-9]+\\.[0-9]+s pause=[0-9]+\\.[0-9]+ms ");
        assert_matches(line, " used=[0-9]+K->[0-9]+K heap=[0-9]+K->[0-9]+K");
        unsigned long id = strtoul(field(line, "id"), NULL, 10);
        double start = strtod(field(line, "start"), NULL);
        assert_true(id > last_id && start >= last_start);
        last_id = id;
        last_start = start;
    }
    assert_int_equal(lines, strtoul(outcome.output, NULL, 10));
    assert_at_least(lines, 3);
}

SCENARIO(run_out_of_memory)
{
    GC_set_warn_proc(GC_ignore_warn_proc);
    for (void **list = NULL, **node; (node = GC_malloc(1000)); list = node)
        *node = list;
}

SCENARIO(make_a_little_garbage)
{
    make_garbage(256 * KIB);
}

COLD_TEST(a_line_names_the_cause_of_its_cycle)
{
    const char *log = output_of(collect_for_several_reasons, TO_STDERR);
    assert_matches(log, "cause=allocation .*cause=explicit .*cause=release ");
    assert_lacks(log, "cause=aggressive");
    assert_lacks(log, "cause=stress");
    assert_contains(output_of(run_out_of_memory, TO_STDERR ",max-heap=8m"), "cause=aggressive ");
    assert_contains(output_of(make_a_little_garbage, TO_STDERR ",collect-every=64k"), "cause=stress ");
}

SCENARIO(collect_known_amounts)
{
    GC_init();
    GC_disable();
    struct list *list = list_new(LIVE_KIB * KIB);
    make_garbage(GARBAGE_KIB * KIB);
    GC_enable();
    collect();
    GC_reachable_here(list);
}

COLD_TEST(a_line_shows_the_memory_used_before_and_after)
{
    const char *log = output_of(collect_known_amounts, TO_STDERR);
    char *rest = NULL;
    size_t before_kib = strtoul(field(log, "used"), &rest, 10);
    size_t after_kib = strtoul(rest + strlen("K->"), NULL, 10);
    assert_in_range(before_kib, LIVE_KIB + GARBAGE_KIB - 256, LIVE_KIB + GARBAGE_KIB + 256);
    assert_in_range(after_kib, LIVE_KIB, LIVE_KIB + 256);
    assert_at_least(strtoul(field(log, "heap"), NULL, 10), before_kib);
}

COLD_TEST(nogc_logs_no_cycle)
{
    assert_lacks(output_of(collect_known_amounts, TO_STDERR ",policy=nogc"), " id=");
}

COLD_TEST(a_full_disk_costs_one_complaint_and_not_the_program)
{
    const char *output = output_of(collect_for_several_reasons, log_option("/dev/full"));
    assert_starts_with(output, "lucidgc: ");
    assert_lacks(output + 1, "lucidgc: ");
}

/* As a daemon does, and then every number names one of its own files. */
SCENARIO(replace_all_descriptors_and_collect)
{
    GC_init();
    for (int descriptor = STDERR_FILENO + 1; descriptor < 2048; descriptor++)
        if (fcntl(descriptor, F_GETFD) == FD_CLOEXEC) /* Spares the inherited scratch file. */
            dup2(STDOUT_FILENO, descriptor);
    collect();
}

COLD_TEST(the_log_never_goes_to_a_file_that_took_over_its_descriptor)
{
    const char *path = scratch_file();
    assert_string_equal(output_of(replace_all_descriptors_and_collect, log_option(path)), "");
    assert_contains(read_file(path), "cause=explicit");
}
