#include "cli/live/stat_table.h"

#include "cli/command.h"
#include "cli/live/figures.h"
#include "cli/live/quantity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The widest cells that are usual, so that columns stay in line as the figures grow. */
enum {
    TIME_COLUMNS = sizeof "999.999ms" - 1,
    USAGE_COLUMNS = sizeof "99.9M/99.9M" - 1,
    COUNT_COLUMNS = sizeof "9999999" - 1,
};

struct lines {
    char *header;
    char *row;
};

static void append(char **line, int width, const char *text)
{
    char *longer = formatted("%s%s%*s", *line ? *line : "", *line ? "  " : "", width, text);
    for (char *next = longer + strlen(longer) - strlen(text); *next; next++)
        if (*next == ' ')
            *next = '-';
    free(*line);
    *line = longer;
}

static void add_column(struct lines *lines, const char *heading, int least_width, const char *cell)
{
    int width = (int)strlen(heading) > least_width ? (int)strlen(heading) : least_width;
    append(&lines->header, width, heading);
    append(&lines->row, width, cell);
}

static void add_usage(struct lines *lines, const char *name, const struct live_usage *now)
{
    char *usage =
        formatted("%s/%s", quantity_of_bytes(now->used_bytes).text, quantity_of_bytes(now->total_bytes).text);
    add_column(lines, name, USAGE_COLUMNS, usage);
    free(usage);
}

static void add_count(struct lines *lines, const char *heading, uint64_t count)
{
    char *cell = formatted("%" PRIu64, count);
    add_column(lines, heading, COUNT_COLUMNS, cell);
    free(cell);
}

static void add_collector(struct lines *lines, const struct live_collector *collector)
{
    char *time_heading = formatted("%s-time", collector->name);
    add_count(lines, collector->name, collector->cycles);
    add_column(lines, time_heading, TIME_COLUMNS, quantity_of_pause(collector->total_pause_ns).text);
    free(time_heading);
}

static void add_pause(struct lines *lines, const char *heading, bool exists, uint64_t pause_ns)
{
    struct brief_quantity pause = quantity_of_pause(pause_ns);
    add_column(lines, heading, TIME_COLUMNS, exists ? pause.text : "-");
}

void stat_table_print_row(struct stat_table *table, const struct live_figures *figures)
{
    struct lines lines = {0};
    add_column(&lines, "uptime", TIME_COLUMNS, quantity_of_uptime(figures_uptime_ns(figures)).text);
    for (size_t pool = 0; pool < figures->pool_count; pool++)
        add_usage(&lines, figures->pools[pool].name, &figures->pools[pool].now);
    if (figures_are_of_jvm(figures))
        add_usage(&lines, "metaspace", &figures->metaspace);
    for (size_t collector = 0; collector < figures->collector_count; collector++)
        add_collector(&lines, &figures->collectors[collector]);
    bool has_paused = figures->last_cycle.id || figures->last_pause_ns;
    add_pause(&lines, "last-pause", has_paused, figures->last_pause_ns);
    add_pause(&lines, "longest-pause", has_paused, figures_totals(figures).longest_pause_ns);
    if (figures_are_of_jvm(figures))
        add_count(&lines, "censuses", figures->censuses);

    if (!table->header || strcmp(table->header, lines.header) != 0)
        puts(lines.header);
    puts(lines.row);
    free(table->header);
    table->header = lines.header;
    free(lines.row);
}
