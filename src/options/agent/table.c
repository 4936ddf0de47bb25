#include "options/agent/options.h"

#include "options/options.h"
#include "options/refusal.h"
#include "options/size.h"
#include "os/clock.h"
#include "os/compiler.h"

#define FIELD(name) offsetof(struct agent_options, name)

enum {
    /* An archive holds a copy of the recording, so the limit leaves room for the recording and two archives.
     */
    RECORDINGS_PER_DISK_LIMIT = 4,
    SHORTEST_INTERVAL_NS = 10000000,
};

static const struct option_declaration table[] = {
    {"jfr", OPTION_FILE, FIELD(jfr_path), .is_reserved = true, .is_for_recording = true,
     .needs_regular_file = true, .can_be_off = true, .help = "write a JDK Flight Recorder file"},
    {"census", OPTION_SWITCH, FIELD(census), .is_reserved = true,
     .help = "count live objects after every major collection"},
    {"census-interval", OPTION_DURATION, FIELD(census_interval_ns), .minimum = SHORTEST_INTERVAL_NS,
     .is_reserved = true, .can_be_off = true, .help = "collect for a census when there was none so long"},
    {"incidents", OPTION_FILE, FIELD(incident_folder), .is_reserved = true, .needs_regular_file = true,
     .help = "the folder for incident archives"},
    {"census-on-signal", OPTION_SWITCH, FIELD(census_on_signal), .help = "collect for a census on SIGQUIT"},
    {"census-references", OPTION_SWITCH, FIELD(census_references),
     .help = "estimate references between classes in each census"},
    {"census-method", OPTION_CHOICE, FIELD(census_method), .help = "jvmti never reads the heap itself"},
    {"include", OPTION_TEXT, FIELD(include), .can_be_off = true,
     .help = "list only these classes, as in com.shop.*:byte[]"},
    {"exclude", OPTION_TEXT, FIELD(exclude), .can_be_off = true, .help = "do not list these classes"},
    {"alert-share", OPTION_COUNT, FIELD(alert_share), .minimum = 1, .maximum = 100, .can_be_off = true,
     .help = "alert when a class passes N percent of the maximum"},
    {"alert-growth", OPTION_COUNT, FIELD(alert_growth), .minimum = 1, .maximum = 1000000, .can_be_off = true,
     .help = "alert when a class has grown in N censuses in a row"},
    {"alert-size", OPTION_SIZE, FIELD(alert_size_bytes), .minimum = 1, .can_be_off = true,
     .help = "alert when a class passes this size"},
    {"alert-heap", OPTION_COUNT, FIELD(alert_heap), .minimum = 1, .maximum = 100, .can_be_off = true,
     .help = "alert when a major collection leaves N percent in use"},
    {"alert-metaspace", OPTION_SIZE, FIELD(alert_metaspace_bytes), .minimum = 1, .can_be_off = true,
     .help = "alert when metaspace passes this size"},
    {"alert-command", OPTION_TEXT, FIELD(alert_command), .can_be_off = true,
     .help = "a shell command to run for each alert"},
    {"sites", OPTION_SWITCH, FIELD(sites), .help = "sample allocations, with their stacks"},
    {"sample-interval", OPTION_SIZE, FIELD(sample_interval_bytes), .minimum = 1, .maximum = 1 << 30,
     .can_be_off = true, .help = "the mean distance between samples; off adapts it"},
    {"resources", OPTION_SWITCH, FIELD(resources),
     .help = "log CPU, memory, threads, safepoints and contention"},
    {"resource-interval", OPTION_DURATION, FIELD(resource_interval_ns), .minimum = SHORTEST_INTERVAL_NS,
     .help = "the time between two entries of that log"},
    {"on-oom", OPTION_SWITCH, FIELD(on_oom), .help = "write an archive on OutOfMemoryError"},
    {"on-threads", OPTION_SWITCH, FIELD(on_threads),
     .help = "write an archive when a thread cannot be started"},
    {"on-deadlock", OPTION_SWITCH, FIELD(on_deadlock), .help = "write an archive on a deadlock"},
    {"deadlock-interval", OPTION_DURATION, FIELD(deadlock_interval_ns), .minimum = SHORTEST_INTERVAL_NS,
     .help = "the time between two looks for a deadlock"},
    {"incident-interval", OPTION_DURATION, FIELD(incident_interval_ns), .can_be_off = true,
     .help = "the least time between two archives of one kind"},
    {"jfr-max-size", OPTION_SIZE, FIELD(jfr_max_bytes), .minimum = SMALLEST_JFR_BYTES,
     .is_for_recording = true, .help = "drop the recording's oldest chunks beyond this size"},
    {"disk-limit", OPTION_SIZE, FIELD(disk_limit_bytes),
     .minimum = RECORDINGS_PER_DISK_LIMIT * SMALLEST_JFR_BYTES, .is_for_recording = true,
     .help = "for the recording and all archives together"},
    {"agent", OPTION_SWITCH, FIELD(agent), .help = "off leaves it idle until \"lucidgc ctl PID on\""},
    {.key = ""},
};

static const struct choice_declaration choices[] = {
    {FIELD(census_method), "auto", METHOD_AUTO},
    {FIELD(census_method), "jvmti", METHOD_JVMTI},
    {.name = ""},
};

static const struct spelling_declaration no_spellings[] = {{.openj9 = ""}};

const struct option_family agent_option_family = {table, choices, no_spellings};

void agent_options_set_defaults(struct agent_options *options)
{
    *options = (struct agent_options){
        .agent = true,
        .disk_limit_bytes = RECORDINGS_PER_DISK_LIMIT * DEFAULT_JFR_LIMIT_BYTES,
        .census = true,
        .census_on_signal = true,
        .census_references = true,
        .census_method = METHOD_AUTO,
        .alert_share = 50,
        .alert_growth = 5,
        .alert_heap = 90,
        .sites = true,
        .resources = true,
        .resource_interval_ns = 5 * NS_PER_S,
        .on_oom = true,
        .on_threads = true,
        .on_deadlock = true,
        .deadlock_interval_ns = 5 * NS_PER_S,
        .incident_interval_ns = 300 * NS_PER_S,
    };
}

size_t agent_options_jfr_limit_bytes(const struct agent_options *options)
{
    return options->jfr_max_bytes
               ?: min_size(DEFAULT_JFR_LIMIT_BYTES, options->disk_limit_bytes / RECORDINGS_PER_DISK_LIMIT);
}

bool agent_options_check(const struct agent_options *options, struct options_error *error)
{
    if (options->jfr_max_bytes > options->disk_limit_bytes / 3)
        return refuse(error,
                      "jfr-max-size %s is above a third of disk-limit %s, which must also hold an archive "
                      "with a copy of the recording; lower the first or raise the second",
                      size_name(options->jfr_max_bytes).text, size_name(options->disk_limit_bytes).text);
    return true;
}

bool agent_options_parse(struct agent_options *options, const char *text, struct options_error *error)
{
    return option_family_parse(&agent_option_family, options, text, error) &&
           agent_options_check(options, error);
}
