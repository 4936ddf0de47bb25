#include "cli/census/commands.h"
#include "cli/census/sites_view.h"
#include "cli/census/types_view.h"
#include "cli/live/census.h"
#include "cli/live/figures.h"
#include "cli/live/waiting.h"
#include "cli/words.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Long enough for a busy program to show a trend, and short enough to wait for. */
#define DEFAULT_INTERVAL_NS (2 * NS_PER_S)

struct flags {
    const char *order, *limit, *json, *sites, *references, *interval, *wait, *pattern, *loaders;
};

/* A process, or else the file. */
struct subject {
    const char *path;
    bool is_process;
    struct watch watch;
    uint64_t patience_ns, interval_ns;
};

static bool names_process(const char *word)
{
    struct stat status;
    return word[0] && !word[strspn(word, "0123456789")] &&
           (stat(word, &status) != 0 || S_ISDIR(status.st_mode));
}

static struct recording *open_subject(struct subject *subject, bool wants_references)
{
    return subject->is_process ? census_take(&subject->watch, wants_references, subject->patience_ns)
                               : recording_open(subject->path);
}

static void show_sites(struct subject *subject, struct view view)
{
    struct recording *recording = open_subject(subject, false);
    struct sites *sites = sites_listen(recording);
    recording_read(recording);
    if (!sites->count && subject->is_process && figures_are_of_jvm(&subject->watch.page.shared->figures))
        fail(STATUS_FAILED,
             "process %s has no sampled object alive; try \"lucidgc ctl %s set sites=on "
             "sample-interval=16k\", and let it allocate",
             subject->path, subject->path);
    if (!sites->count && subject->is_process)
        fail(STATUS_FAILED,
             "process %s has no sampled object alive; sampling needs a start with --census or --sites, and a "
             "small heap a lower --sample-interval",
             subject->path);
    if (!sites->count)
        fail(STATUS_FAILED,
             "%s has no allocation samples; record them with \"lucidgc run --census --jfr FILE -- PROGRAM\" "
             "or \"lucidgc jvm --jfr FILE -- java ...\", "
             "and for a program that allocates little add --sample-interval 4k",
             subject->path);
    sites_print(sites, view);
    sites_free(sites);
}

static struct types *read_types(struct subject *subject, const struct flags *flags)
{
    struct recording *recording = open_subject(subject, flags->references);
    struct types *types = types_listen(recording);
    types->are_by_loader = flags->loaders != NULL;
    recording_read(recording);
    if (subject->is_process)
        census_require_whole(&subject->watch, types->census_count);
    require_census(types, subject->path);
    return types;
}

static void show_types(struct subject *subject, struct view view, const struct flags *flags)
{
    struct types *types = read_types(subject, flags);
    bool lacks_growth = view.order == ORDER_GROWTH && types->census_count < 2;
    if (subject->is_process && (lacks_growth || flags->interval)) {
        complain("taking a second census in %s", readable_time((double)subject->interval_ns).text);
        sleep_for(subject->interval_ns);
        /* The process may take others meanwhile, and would give us the one just before. */
        struct types *earlier = types;
        types = read_types(subject, flags);
        types_start_from(types, earlier);
        types_free(earlier);
    } else if (lacks_growth) {
        complain("warning: growth needs two censuses, and there is one, so the order is by size; record with "
                 "--census-interval 1s");
    }
    if (flags->references && !subject->is_process && !types->references.last.count)
        complain("warning: the recording has no references between types; record with --census-references");
    types_print(types, view);
    types_free(types);
}

static void refuse_misfits(const struct flags *flags, struct view view, bool is_process)
{
    if (flags->sites && (view.order == ORDER_GROWTH || flags->interval || flags->references ||
                         flags->pattern || flags->loaders))
        fail(STATUS_USAGE, "%s is for types; --sites ranks by size or count",
             flags->interval     ? "--interval"
             : flags->references ? "--references"
             : flags->pattern    ? "--match"
             : flags->loaders    ? "--loaders"
                                 : "--by growth");
    if (!is_process && (flags->interval || flags->wait))
        fail(STATUS_USAGE, "%s goes only with a process ID", flags->wait ? "--wait" : "--interval");
}

static int top(char **arguments)
{
    struct flags flags = {0};
    const struct word_flag known[] = {
        {"--by", "growth", &flags.order, NULL},
        {"--limit", "50", &flags.limit, "-n"},
        {"--json", NULL, &flags.json, NULL},
        {"--sites", NULL, &flags.sites, NULL},
        {"--references", NULL, &flags.references, NULL},
        {"--match", "'com.shop.*'", &flags.pattern, NULL},
        {"--loaders", NULL, &flags.loaders, NULL},
        {"--interval", "10s", &flags.interval, NULL},
        {"--wait", "10", &flags.wait, NULL},
        {0},
    };
    if (!words_take_flags(&top_command, arguments, known))
        fail(STATUS_USAGE, "no recording or process ID given; try \"lucidgc top %s\"", top_command.synopsis);
    words_refuse_extra(&top_command, arguments[1]);
    struct view view = view_read(flags.order, flags.limit, flags.json);
    view.pattern = flags.pattern;
    view.is_by_loader = flags.loaders != NULL;
    struct subject subject = {
        .path = arguments[0],
        .is_process = names_process(arguments[0]),
        .patience_ns = words_duration_ns("--wait", flags.wait, DEFAULT_PATIENCE_NS),
        .interval_ns = words_duration_ns("--interval", flags.interval, DEFAULT_INTERVAL_NS),
    };
    refuse_misfits(&flags, view, subject.is_process);
    if (subject.is_process)
        watch_begin(&subject.watch, watch_read_process_id(subject.path));
    if (flags.sites)
        show_sites(&subject, view);
    else
        show_types(&subject, view, &flags);
    return command_finish_output();
}

static void print_details(void)
{
    puts("  --by size|count|growth  the order; size by default\n"
         "  --sites                 rank the lines that allocated what is alive, not types\n"
         "  --match PATTERN         only types of such a name, as in 'com.shop.*'\n"
         "  --loaders               for a JVM, a row for each loader that defines a name\n"
         "  --limit N               so many rows, or all; 20 by default, and all in JSON\n"
         "  --json                  print exact figures and whole stacks as JSON\n"
         "  --references            make a process count the references between types,\n"
         "                          and a JVM trace who holds the largest\n"
         "  --interval TIME         take two censuses of a process, so far apart\n"
         "  --wait TIME             how long a process has to begin; 1.5s by default\n\n"
         "Shows the last census in FILE, which comes from \"lucidgc run --census --jfr FILE\",\n"
         "from \"lucidgc jvm\" or from a JVM's own recorder. It may be an incident archive;\n"
         "- is standard input. A process collects and takes a census now;\n"
         "for growth it takes a second one 2s later, unless it has an earlier one.\n\n" TREND_EXPLANATION);
}

const struct command top_command = {
    .name = "top",
    .synopsis = "FILE|PID [--by size|count|growth] [--sites] [--json]",
    .summary = "Rank the types that fill the heap, or the lines that allocated them",
    .print_details = print_details,
    .execute = top,
};
