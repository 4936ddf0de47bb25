/* One row for each cycle, by RFC 4180. */
#include "cli/reading/convert.h"

#include "cli/reading/cycles.h"
#include "cli/reading/destination.h"
#include "cli/reading/quantities.h"

#include <string.h>

/* The decimals that turn nanoseconds into each unit. */
enum {
    AS_IS = 0,
    IN_MILLISECONDS = 6,
    IN_SECONDS = 9,
};

struct table {
    FILE *out;
    const struct recorded_run *run;
    bool has_header;
    bool is_in_header;
    bool is_in_row;
};

/* The header is a row that prints titles for values, so the two cannot disagree. */
static bool begin_cell(struct table *table, const char *title)
{
    if (table->is_in_row)
        putc_unlocked(',', table->out);
    table->is_in_row = true;
    if (table->is_in_header)
        fputs_unlocked(title, table->out);
    return !table->is_in_header;
}

static void number_cell(struct table *table, const char *title, int64_t number, int decimals)
{
    if (begin_cell(table, title) && number != JFR_ABSENT)
        fputs_unlocked(fixed_point(number, decimals).text, table->out);
}

static void text_cell(struct table *table, const char *title, const char *text)
{
    if (!begin_cell(table, title) || !text)
        return;
    /* A spreadsheet would run such text, quoted or not, unless an apostrophe leads it. */
    char first = text[strspn(text, " ")];
    bool is_formula = first && strchr("=+-@\t\r\n", first);
    if (!is_formula && !strpbrk(text, ",;\"\t\r\n")) {
        fputs_unlocked(text, table->out);
        return;
    }
    fputs_unlocked(is_formula ? "\"'" : "\"", table->out);
    for (; *text; text++) {
        if (*text == '"')
            putc_unlocked('"', table->out);
        putc_unlocked(*text, table->out);
    }
    putc_unlocked('"', table->out);
}

static void write_row(struct table *table, const struct recorded_run *run, const struct recorded_cycle *cycle)
{
    number_cell(table, "run", (int64_t)run->number, AS_IS);
    number_cell(table, "gc_id", cycle->id, AS_IS);
    text_cell(table, "start_time", iso_date(run->origin_epoch_ns + cycle->start_ns).text);
    number_cell(table, "start_s", cycle->start_ns, IN_SECONDS);
    text_cell(table, "collector", cycle->collector);
    text_cell(table, "scope", cycle->is_young ? "young" : "whole");
    text_cell(table, "cause", cycle->cause);
    text_cell(table, "reason", cycle->reason);
    number_cell(table, "duration_ms", cycle->end_ns - cycle->start_ns, IN_MILLISECONDS);
    number_cell(table, "pause_ms", cycle->pause_ns, IN_MILLISECONDS);
    number_cell(table, "longest_pause_ms", cycle->longest_pause_ns, IN_MILLISECONDS);
    number_cell(table, "pauses", cycle->pause_count, AS_IS);
    number_cell(table, "used_before_bytes", cycle->before.used_bytes, AS_IS);
    number_cell(table, "used_after_bytes", cycle->after.used_bytes, AS_IS);
    number_cell(table, "total_before_bytes", cycle->before.total_bytes, AS_IS);
    number_cell(table, "total_after_bytes", cycle->after.total_bytes, AS_IS);
    number_cell(table, "maximum_bytes", cycle->after.maximum_bytes, AS_IS);
    number_cell(table, "user_cpu_ms", cycle->user_cpu_ns, IN_MILLISECONDS);
    number_cell(table, "system_cpu_ms", cycle->system_cpu_ns, IN_MILLISECONDS);
    number_cell(table, "allocated_bytes", cycle->allocated_bytes, AS_IS);
    number_cell(table, "live_objects", cycle->live_objects, AS_IS);
    number_cell(table, "copied_bytes", cycle->copied_bytes, AS_IS);
    number_cell(table, "promoted_bytes", cycle->promoted_bytes, AS_IS);
    number_cell(table, "compacted_bytes", cycle->compacted_bytes, AS_IS);
    number_cell(table, "threads", cycle->threads, AS_IS);
    number_cell(table, "abandoned", cycle->is_abandoned, AS_IS);
    number_cell(table, "out_of_room", cycle->is_out_of_room, AS_IS);
    fputs_unlocked("\r\n", table->out);
    table->is_in_row = false;
    destination_check(table->out);
}

/* It waits for the first row, so that a file that is refused prints nothing. */
static void ensure_header(struct table *table)
{
    if (table->has_header)
        return;
    table->has_header = table->is_in_header = true;
    write_row(table, &(struct recorded_run){0}, &(struct recorded_cycle){0});
    table->is_in_header = false;
}

static void on_cycle(void *context, const struct recorded_cycle *cycle)
{
    struct table *table = context;
    ensure_header(table);
    write_row(table, table->run, cycle);
}

void convert_to_csv(struct recording *recording, FILE *out)
{
    struct table table = {.out = out, .run = recording_run(recording)};
    struct cycles *cycles = cycles_listen(recording, on_cycle, &table);
    recording_read(recording);
    cycles_finish(cycles);
    ensure_header(&table);
}
