#include "cli/reading/summary.h"

#include "cli/census/alerts_view.h"
#include "cli/reading/advice.h"
#include "cli/reading/agent_log_view.h"
#include "cli/reading/quantities.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* The summary should fit a screen or two. */
enum {
    LIVE_ROWS = 10,
    BAR_COLUMNS = 40,
    TABLE_ROWS = 12,
    NAME_COLUMNS = 36,
    PROGRAM_COLUMNS = 60,
};

/* A file's text must not steer the terminal. Returns the columns used. */
static int print_name(const char *name, int most_columns)
{
    int columns = 0;
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++) {
        bool starts_character = (*byte & 0xc0) != 0x80;
        if (starts_character && columns == most_columns)
            break;
        columns += starts_character;
        bool is_high_control = byte[0] == 0xc2 && byte[1] < 0xa0;
        putchar(*byte < ' ' || *byte == 0x7f || is_high_control ? '?' : *byte);
        byte += is_high_control;
    }
    return columns;
}

static void print_detail(const char *lead, const char *name)
{
    if (name) {
        fputs(lead, stdout);
        print_name(name, PROGRAM_COLUMNS);
    }
}

static void print_run(const struct figures *figures)
{
    const struct recorded_run *run = &figures->last_run;
    if (run->number > 1)
        printf("Runs        %" PRIu64 ", added up; the process and collector are those of the last\n",
               run->number);
    if (run->pid != JFR_ABSENT) {
        printf("Process     %" PRId64, run->pid);
        print_detail(", ", run->program);
        putchar('\n');
    }
    if (run->runtime == RUNTIME_LUCIDGC) {
        fputs("Collector   lucidgc", stdout);
        print_detail(" ", run->version);
        print_detail(", ", run->policy);
        print_detail(", ", run->door);
        putchar('\n');
    } else if (run->old_collector) {
        print_detail("Collector   ", run->young_collector);
        print_detail(run->young_collector ? " and " : "Collector   ", run->old_collector);
        putchar('\n');
    }
    agent_log_print_lines(&figures->agent);
    printf("Recorded    %s from %.19sZ\n", readable_time(figures->duration_ns).text,
           iso_date(figures->start_epoch_ns).text);
    printf("Cycles      %" PRIu64 "\n", figures->cycle_count);
}

static void print_pauses(struct figures *figures)
{
    struct distribution *pauses = &figures->pauses;
    double share = figures_share(figures, pauses->total_ns);
    if (!isnan(share))
        printf("Throughput  %.2f%% of the time is outside pauses\n", 100 * (1 - share));
    if (pauses->count == 0) {
        puts("Pauses      none");
        return;
    }
    printf("Pauses      %" PRIu64 ", %s in all, mean %s\n", pauses->count,
           readable_time(pauses->total_ns).text,
           readable_time(pauses->total_ns / (double)pauses->count).text);
    static const unsigned thousandths[] = {500, 900, 990, 999};
    fputs("            ", stdout);
    for (size_t index = 0; index < sizeof thousandths / sizeof *thousandths; index++)
        printf("p%g %s, ", thousandths[index] / 10.0,
               readable_time((double)distribution_quantile(pauses, thousandths[index])).text);
    printf("max %s\n", readable_time((double)pauses->most_ns).text);
}

static void print_heap(const struct figures *figures)
{
    const struct allocation *allocation = &figures->allocation;
    if (!isnan(allocation_rate(allocation)))
        printf("Allocation  %s/s, %s in all%s\n", readable_size(allocation_rate(allocation)).text,
               readable_size(allocation->bytes).text, allocation->is_estimate ? " (at least)" : "");
    if (figures->total_bytes == JFR_ABSENT)
        return;
    printf("Heap        %s at the end, peak %s, ", readable_size((double)figures->total_bytes).text,
           readable_size((double)figures->peak_total_bytes).text);
    if (figures->maximum_bytes == JFR_ABSENT)
        puts("no maximum");
    else
        printf("maximum %s\n", readable_size((double)figures->maximum_bytes).text);
}

static void print_live_size(const struct figures *figures)
{
    const struct series *live = figures_live(figures);
    if (live->count == 0)
        return;
    printf("Live size   %s at first, %s at the end, peak %s\n", readable_size((double)live->first.bytes).text,
           readable_size((double)live->last.bytes).text, readable_size((double)live->peak.bytes).text);
    printf("\nLive size over time (%s)\n", live == &figures->after_any
                                               ? "at most: no cycle collected the whole heap"
                                               : "the least in use after a cycle over the whole heap");
    struct point floors[LIVE_ROWS];
    size_t count = live->count <= LIVE_ROWS ? live->count : series_floors(live, LIVE_ROWS, floors);
    const struct point *points = live->count <= LIVE_ROWS ? live->points : floors;
    for (const struct point *point = points; point < points + count; point++) {
        printf("  %9s %9s  ", readable_time((double)point->time_ns).text,
               readable_size((double)point->bytes).text);
        int columns = (int)(BAR_COLUMNS * (double)point->bytes / ((double)live->peak.bytes + 1));
        for (int column = 0; column <= columns && column < BAR_COLUMNS; column++)
            putchar('#');
        putchar('\n');
    }
}

static void print_table(const char *title, const char *time_title, const struct tally *tally)
{
    if (tally->count == 0)
        return;
    printf("\n%-*s %9s %10s %10s\n", NAME_COLUMNS + 2, title, "count", time_title, "longest");
    for (const struct tally_row *row = tally->rows; row < tally->rows + tally->count; row++) {
        if (row == tally->rows + TABLE_ROWS) {
            printf("  and %zu more, which --json lists\n", tally->count - TABLE_ROWS);
            break;
        }
        fputs("  ", stdout);
        int columns = print_name(row->name, NAME_COLUMNS);
        printf("%*s %9" PRIu64 " %10s %10s\n", NAME_COLUMNS - columns, "", row->count,
               readable_time(row->total_ns).text, readable_time((double)row->longest_ns).text);
    }
}

static void print_advice(void *context, const char *topic, const char *text)
{
    bool *has_title = context;
    if (!*has_title)
        puts("\nAdvice");
    *has_title = true;
    printf("  %s: %s\n", topic, text);
}

void summary_print_text(struct figures *figures)
{
    print_run(figures);
    print_pauses(figures);
    print_heap(figures);
    print_live_size(figures);
    print_table("Cycles by collector", "paused", &figures->collectors);
    print_table("Cycles by cause", "paused", &figures->causes);
    print_table("Phases of pauses", "time", &figures->phases);
    print_table("Concurrent phases", "time", &figures->concurrent_phases);
    agent_log_print_paragraphs(&figures->agent);
    alerts_print(&figures->census_alerts);
    bool has_title = false;
    advice_for(figures, print_advice, &has_title);
}
