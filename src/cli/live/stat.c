#include "cli/live/commands.h"
#include "cli/live/figures.h"
#include "cli/live/quantity.h"
#include "cli/live/stat_table.h"
#include "cli/live/waiting.h"
#include "cli/live/watch.h"
#include "cli/words.h"
#include "options/duration.h"

#include <stdlib.h>
#include <string.h>

/* A bare whole number is seconds to vmstat and milliseconds to jstat. Nobody means 1 ms by "1" or a quarter
 * of an hour by "1000"; from the first of these numbers on, the command says how it has chosen. */
enum {
    LEAST_DOUBTFUL_INTERVAL = 10,
    LEAST_MILLISECOND_INTERVAL = 100,
};

struct report {
    struct watch watch;
    struct stat_table table;
    bool as_json;
    bool has_complained; /* since the last row */
};

static bool is_whole_number(const char *text)
{
    return *text && text[strspn(text, "0123456789")] == '\0';
}

static uint64_t read_interval_ns(const char *text)
{
    uint64_t interval_ns = 0;
    if (!duration_read(text_of(text), &interval_ns))
        fail(STATUS_USAGE, "interval \"%s\" is not a duration; try 1s, 250ms or 2m", text);
    if (interval_ns < NS_PER_MS)
        fail(STATUS_USAGE, "interval \"%s\" is too short; the least is 1ms", text);
    if (!is_whole_number(text) || interval_ns < LEAST_DOUBTFUL_INTERVAL * NS_PER_S)
        return interval_ns;
    bool is_seconds = interval_ns < LEAST_MILLISECOND_INTERVAL * NS_PER_S;
    complain("interval %s is taken as %s%s; write %s%s for %s", text, text, is_seconds ? "s" : "ms", text,
             is_seconds ? "ms" : "s", is_seconds ? "milliseconds" : "seconds");
    return is_seconds ? interval_ns : interval_ns / 1000;
}

static uint64_t read_count(const char *text)
{
    uint64_t count = is_whole_number(text) ? strtoull(text, NULL, 10) : 0;
    if (!count)
        fail(STATUS_USAGE, "count \"%s\" is not a number of rows; try 10, and an interval as one word: 250ms",
             text);
    return count;
}

static void print_row(struct report *report)
{
    if (report->as_json) {
        json_print(stdout, figures_as_json(&report->watch.figures, report->watch.process.id), JSON_ONE_LINE);
        putchar('\n');
    } else {
        stat_table_print_row(&report->table, &report->watch.figures);
    }
    command_finish_output();
    report->has_complained = false;
}

/* The page outlives its process, so the cycles since the last row need not be lost. */
static void print_last_row(struct report *report)
{
    struct watch *watch = &report->watch;
    uint64_t shown_ns = watch->figures.written_ns;
    if (page_read_figures(&watch->page, &watch->figures, 0) && watch->figures.written_ns != shown_ns)
        print_row(report);
}

static void complain_once(struct report *report)
{
    if (report->has_complained || watch_has_ended(&report->watch))
        return;
    char *trouble = watch_trouble(&report->watch);
    complain("%s; waiting", trouble);
    free(trouble);
    report->has_complained = true;
}

/* False as soon as the process has ended. */
static bool wait_until(struct watch *watch, uint64_t deadline_ns)
{
    while (!watch_has_ended(watch)) {
        uint64_t now_ns = os_now_ns();
        if (now_ns >= deadline_ns)
            return true;
        sleep_for(deadline_ns - now_ns < WATCH_CHECK_EVERY_NS ? deadline_ns - now_ns : WATCH_CHECK_EVERY_NS);
    }
    return false;
}

static void print_rows(struct report *report, uint64_t interval_ns, uint64_t count)
{
    for (uint64_t due_ns = os_now_ns();;) {
        if (watch_sample(&report->watch)) {
            print_row(report);
            if (--count == 0)
                return;
        } else {
            complain_once(report);
        }
        /* Rows that are overdue, as after a suspension, are dropped and not made up for. */
        due_ns += ((os_now_ns() - due_ns) / interval_ns + 1) * interval_ns;
        if (!wait_until(&report->watch, due_ns))
            break;
    }
    print_last_row(report);
}

static int show_statistics(char **arguments)
{
    const char *as_json = NULL;
    size_t words = words_take_flags(&stat_command, arguments,
                                    (struct word_flag[]){{"--json", NULL, &as_json, NULL}, {0}});
    words_refuse_extra(&stat_command, words > 3 ? arguments[3] : NULL);
    pid_t id = watch_read_process_id(arguments[0]);
    uint64_t count = words > 2 ? read_count(arguments[2]) : UINT64_MAX;
    uint64_t interval_ns = words > 1 ? read_interval_ns(arguments[1]) : 0;
    struct report report = {.as_json = as_json != NULL};
    watch_begin(&report.watch, id);
    if (interval_ns) {
        print_rows(&report, interval_ns, count);
    } else {
        watch_require_sample(&report.watch);
        print_row(&report);
    }
    free(report.table.header);
    return EXIT_SUCCESS;
}

static void print_details(void)
{
    puts("  INTERVAL  Print a row this often until the process ends: 1s, 250ms, 0.5, 2m.\n"
         "            A bare whole number is seconds below 100, and from there on milliseconds, as in jstat\n"
         "  COUNT     Stop after so many rows\n"
         "  --json    One object on each line, with exact bytes and nanoseconds\n\n"
         "A row has each pool's used and total size, each collector's cycles and time in pauses,\n"
         "and the last and the longest pause.");
}

const struct command stat_command = {
    .name = "stat",
    .synopsis = "PID [INTERVAL [COUNT]] [--json]",
    .summary = "Show a process's pools, collections and pauses",
    .print_details = print_details,
    .execute = show_statistics,
};
