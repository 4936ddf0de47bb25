#include "formats/tgc_text.h"

#include "os/clock.h"

#define MS "%" THOUSANDTHS " ms"
/* Each is ten wide. */
#define KB "%8lu.%lu"
#define AS_KB(bytes) tenths_of_kib(bytes) / 10, tenths_of_kib(bytes) % 10
#define MB "%6" THOUSANDTHS
#define AS_MB(bytes) AS_THOUSANDTHS(((bytes)*1000 + MIB / 2) / MIB)
#define PERCENT "%6lu.%02lu%%"
#define AS_PERCENT(part, whole) basis_points(part, whole) / 100, basis_points(part, whole) % 100

static uint64_t tenths_of_kib(uint64_t bytes)
{
    return (bytes * 10 + KIB / 2) / KIB;
}

static uint64_t basis_points(uint64_t part, uint64_t whole)
{
    return whole ? (part * 10000 + whole / 2) / whole : 0;
}

void tgc_text_begin_cycle(struct bytes *out, const struct cycle_record *cycle)
{
    bytes_print(out, "\n=== Cycle %lu: %s, cause %s, at %" THOUSANDTHS " s\n", cycle->id,
                cycle_type_name(cycle->shown_type), cycle_cause_name(cycle->cause),
                AS_THOUSANDTHS(cycle->start_ns / NS_PER_MS));
}

void tgc_text_continue_cycle(struct bytes *out, const struct cycle_record *cycle)
{
    bytes_print(out, "\n=== Cycle %lu, continued\n", cycle->id);
}

void tgc_text_add_halt(struct bytes *out, const struct halt_record *halt)
{
    const char *lead = "";
    bytes_print(out, "The concurrent cycle was halted in %s (%s). Unfinished: ", phase_name(halt->phase),
                halt->reason);
    FOR_EACH_UNFINISHED (work, halt->unfinished) {
        bytes_print(out, "%s%s", lead, unfinished_work_name(work));
        lead = ", ";
    }
    bytes_print(out, "%s.\n", halt->unfinished ? "" : "nothing");
}

void tgc_text_end_cycle(struct bytes *out, const struct cycle_record *cycle)
{
    if (cycle->ran_out_of_room && cycle->type == CYCLE_SCAVENGE)
        bytes_print(out, "The scavenge ran out of room to copy, and left objects where they were.\n");
    if (cycle->abandoned)
        bytes_print(out, "The program abandoned the cycle while it was tracing.\n");
}

static void add_title(struct bytes *out, const char *title, const struct statistics_record *record)
{
    bytes_print(out, "%s, %s (%s): ", title, area_name(record->area), statistics_moment_name(record->moment));
}

/* There are never more classes than sizes, unless sizes have lost their counters. */
static void add_ranks(struct bytes *out, const lgc_top_sizes *sizes, const lgc_top_sizes *classes,
                      uint64_t average_bytes)
{
    size_t count = max_size(sizes->count, classes->count);
    if (count)
        bytes_print(out, "%s",
                    average_bytes
                        ? "  rank        size    percent |  size class    percent\n"
                        : "  rank        size         KB     count |  size class         KB     count\n");
    for (size_t rank = 0; rank < count; rank++) {
        bytes_print(out, "%6zu", rank + 1);
        for (const lgc_top_sizes *top = sizes; top; top = top == sizes ? classes : NULL) {
            const lgc_size_row *row = &top->rows[rank];
            const char *end = top == sizes ? " |" : "\n";
            if (rank >= top->count)
                bytes_print(out, average_bytes ? "%23s%s" : "%33s%s", "", end);
            else if (average_bytes)
                bytes_print(out, " %11zu " PERCENT "%s", row->size_bytes,
                            AS_PERCENT(row->bytes, average_bytes), end);
            else
                bytes_print(out, " %11zu " KB " %9lu%s", row->size_bytes, AS_KB(row->bytes), row->count, end);
        }
    }
}

static void add_buffers(struct bytes *out, const struct statistics_record *record)
{
    const lgc_allocation_profile *profile = record->profile;
    if (!profile->buffer_row_count)
        return;
    add_title(out, "Thread-local buffers", record);
    bytes_print(out, "taken\n  size class     count         KB\n");
    for (const lgc_size_row *row = profile->buffers; row < profile->buffers + profile->buffer_row_count;
         row++)
        bytes_print(out, "%12zu %9lu " KB "\n", row->size_bytes, row->count, AS_KB(row->bytes));
}

static void add_profile(struct bytes *out, const struct statistics_record *record, bool is_verbose)
{
    const lgc_allocation_profile *profile = record->profile;
    if (is_verbose) {
        add_title(out, "Current allocation", record);
        bytes_print(out, "%lu KB\n", profile->bytes / KIB);
        add_ranks(out, &profile->sizes, &profile->classes, 0);
    }
    if (is_verbose && record->area != LGC_AREA_NURSERY) {
        add_title(out, "Average allocation", record);
        bytes_print(out, "percent of all bytes\n");
        add_ranks(out, &profile->average_sizes, &profile->average_classes,
                  max_size(profile->average_bytes, 1));
        add_buffers(out, record);
    }
    if (record->area <= LGC_AREA_TENURED) {
        add_title(out, "Time for statistics", record);
        bytes_print(out, "merging " MS ", averaging " MS "\n", AS_MILLISECONDS(profile->merge_ns),
                    AS_MILLISECONDS(profile->average_ns));
    }
}

static void add_histogram(struct bytes *out, const lgc_free_histogram *histogram)
{
    uint64_t bytes = 0;
    if (histogram->row_count)
        bytes_print(out, "  size class     count  frequent         MB    percent cumulative\n");
    for (const lgc_free_row *row = histogram->rows; row < histogram->rows + histogram->row_count; row++) {
        bytes += row->bytes;
        bytes_print(out, "%12zu %9lu %9lu " MB " " PERCENT " " PERCENT "\n", row->size_bytes, row->count,
                    row->frequent_count, AS_MB(row->bytes), AS_PERCENT(row->bytes, histogram->bytes),
                    AS_PERCENT(bytes, histogram->bytes));
    }
}

static void add_free_memory(struct bytes *out, const struct statistics_record *record)
{
    const lgc_free_memory *memory = record->free_memory;
    add_title(out, "Free memory", record);
    bytes_print(out, "%lu bytes in %lu entries; the pool counts %lu bytes in %lu entries\n",
                memory->histogram.bytes, memory->histogram.count, memory->pool_free_bytes,
                memory->pool_entry_count);
    add_histogram(out, &memory->histogram);
    if (memory->exact_row_count)
        bytes_print(out, "  exact size     count                   MB    percent\n");
    for (const lgc_size_row *row = memory->exact; row < memory->exact + memory->exact_row_count; row++)
        bytes_print(out, "%12zu %9lu           " MB " " PERCENT "\n", row->size_bytes, row->count,
                    AS_MB(row->bytes), AS_PERCENT(row->bytes, memory->histogram.bytes));
}

static void add_estimate(struct bytes *out, const struct statistics_record *record, bool is_verbose)
{
    const lgc_fragmentation *estimate = record->fragmentation;
    add_title(out, "Fragmentation estimate", record);
    bytes_print(
        out,
        "initial free %lu bytes, remaining free %lu bytes (%lu.%02lu%%), allocatable %lu bytes, time " MS
        ", CPU time " MS "\n",
        estimate->initial_free_bytes, estimate->remainder.bytes,
        AS_PERCENT(estimate->remainder.bytes, estimate->initial_free_bytes), estimate->allocatable_bytes,
        AS_MILLISECONDS(estimate->time_ns), AS_MILLISECONDS(estimate->cpu_ns));
    if (!is_verbose || !estimate->remainder.row_count)
        return;
    bytes_print(out, "What would remain free:\n");
    add_histogram(out, &estimate->remainder);
}

void tgc_text_add_statistics(struct bytes *out, const struct event *event, bool is_verbose)
{
    if (event->type == EVENT_ALLOCATION_PROFILE)
        add_profile(out, &event->statistics, is_verbose);
    else if (event->type == EVENT_FRAGMENTATION)
        add_estimate(out, &event->statistics, is_verbose);
    else if (is_verbose)
        add_free_memory(out, &event->statistics);
}
