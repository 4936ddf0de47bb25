/* A text as the collector's options, as the agent's, and, line by line, as Boehm's variables. */
#include "options/agent/options.h"
#include "boehm/door.h"
#include "boehm/environment.h"
#include "boehm/messages.h"
#include "harness.h"
#include "options/duration.h"
#include "options/file_name.h"
#include "options/size.h"
#include "policy/collector.h"
#include "policy/sizing.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_VARIABLES = 64
};

/* What boehm/environment.c reaches. With the real ones, it would start a collector and open any file. */
struct collector collector;
struct sizing_rules sizing_rules;
int GC_find_leak, GC_all_interior_pointers, GC_dont_gc, GC_use_entire_heap, GC_full_freq;
GC_word GC_free_space_divisor;
unsigned long GC_time_limit;

static bool has_warned;

void messages_warn(const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    REQUIRE(vsnprintf(text, sizeof text, format, arguments) < (int)sizeof text);
    va_end(arguments);
    has_warned = true;
}

int messages_open_log(const char *path, bool log_only)
{
    (void)log_only;
    return strlen(path) < NAME_MAX ? 0 : ENAMETOOLONG;
}

size_t sizing_max_bytes(void)
{
    return SIZE_MAX / 2;
}

bool sizing_raise_floor(size_t bytes)
{
    return bytes <= UINT32_MAX;
}

void GC_gcollect(void)
{
}

void GC_dump_named(const char *name)
{
    (void)name;
}

static void require_one_line(const struct options_error *error)
{
    REQUIRE(error->message[0] && memchr(error->message, '\0', sizeof error->message));
    REQUIRE(!strchr(error->message, '\n'));
}

static void expand_name(const char *name)
{
    char absolute[PATH_MAX], path[PATH_MAX];
    REQUIRE(strnlen(name, PATH_MAX) < PATH_MAX);
    if (!name[0] || !file_name_in_folder("/100%", name, absolute))
        return;
    struct file_naming naming = {.process_id = INT_MAX, .sequence = strlen(name) % 2};
    naming.alternative = file_name_has_process(name) + strlen(name) % 3;
    if (file_name_expand(absolute, naming, path))
        REQUIRE(path[0] == '/' || strcmp(name, "-") == 0);
}

static void require_within_table(const struct option_family *family, const void *values)
{
    for (const struct option_declaration *option = family->options; option->key[0]; option++) {
        const void *field = (const char *)values + option->offset;
        size_t number = option->kind == OPTION_COUNT  ? *(const unsigned *)field
                        : option->kind == OPTION_SIZE ? *(const size_t *)field
                                                      : 0;
        REQUIRE(!number || (number >= option->minimum && (!option->maximum || number <= option->maximum)));
        if (option_is_free_text(option))
            expand_name(field);
    }
}

static void read_for_collector(const char *text)
{
    struct options options = {0};
    struct options_error error = {""};
    if (!options_parse(&options, text, &error) || !options_check(&options, &error)) {
        require_one_line(&error);
        return;
    }
    harness_has_accepted = true;
    require_within_table(COLLECTOR_OPTIONS, &options);
    struct options twice = options;
    REQUIRE(options_parse(&twice, text, &error) && !options_first_difference(&options, &twice));
}

static void read_for_agent(const char *text)
{
    struct agent_options options;
    struct options_error error = {""};
    agent_options_set_defaults(&options);
    if (!agent_options_parse(&options, text, &error)) {
        require_one_line(&error);
        return;
    }
    harness_has_accepted = true;
    require_within_table(&agent_option_family, &options);
    char list[1024];
    agent_options_list(&options, list, sizeof list);
    REQUIRE(agent_options_jfr_limit_bytes(&options) < options.disk_limit_bytes);
}

static void read_quantities(const char *text)
{
    size_t bytes, again;
    uint64_t duration_ns;
    if (options_parse_size(text, &bytes))
        REQUIRE(options_parse_size(size_name(bytes).text, &again) && again == bytes);
    duration_read(text_of(text), &duration_ns);
}

static void read_variables(char *text)
{
    char *variables[MOST_VARIABLES + 1] = {0}, **real_variables = environ;
    for (size_t count = 0; count < MOST_VARIABLES && text; count++)
        variables[count] = strsep(&text, "\n");
    collector.markers = GC_dont_gc = GC_full_freq = 0;
    GC_free_space_divisor = 1;
    has_warned = false;
    environ = variables;
    environment_read();
    /* Or each input would add a function to be called at exit. */
    GC_find_leak = false;
    environment_apply();
    environ = real_variables;
    REQUIRE(collector.markers <= MOST_GC_THREADS && GC_free_space_divisor > 0 && GC_full_freq >= 0);
    harness_has_accepted |= !has_warned && collector.markers;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    char *text = harness_text(data, bytes);
    read_for_collector(text);
    read_for_agent(text);
    read_quantities(text);
    read_variables(text);
    free(text);
    return 0;
}
