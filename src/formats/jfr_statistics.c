/* The allocation statistics as JFR events, one for each row of a table. */
#include "formats/jfr_events.h"

struct table {
    struct jfr_writer *writer;
    uint64_t time_ns;
    uint64_t cycle_id;
    uint64_t when;
    uint64_t area;
};

static void add_sizes(const struct table *table, const char *name, const lgc_size_row *rows, size_t count,
                      uint64_t whole_bytes)
{
    struct bytes *out = &table->writer->events;
    for (size_t i = 0; i < count; i++) {
        size_t start = jfr_begin_record(out, JFR_ALLOCATION_SIZE);
        JFR_ADD(out, table->time_ns, table->cycle_id, table->area,
                jfr_text_key(table->writer, JFR_SYMBOL, name), i + 1, rows[i].size_bytes, rows[i].count,
                rows[i].bytes);
        jfr_add_fraction(out, rows[i].bytes, whole_bytes);
        jfr_end_record(out, start);
    }
}

static void add_profile(const struct table *table, const lgc_allocation_profile *profile)
{
    uint64_t buffer_bytes = 0;
    for (size_t i = 0; i < profile->buffer_row_count; i++)
        buffer_bytes += profile->buffers[i].bytes;
    add_sizes(table, "sizes", profile->sizes.rows, profile->sizes.count, profile->bytes);
    add_sizes(table, "classes", profile->classes.rows, profile->classes.count, profile->bytes);
    add_sizes(table, "average sizes", profile->average_sizes.rows, profile->average_sizes.count,
              profile->average_bytes);
    add_sizes(table, "average classes", profile->average_classes.rows, profile->average_classes.count,
              profile->average_bytes);
    add_sizes(table, "buffers", profile->buffers, profile->buffer_row_count, buffer_bytes);
}

static void add_free_row(const struct table *table, const char *name, lgc_free_row row)
{
    JFR_EVENT(table->writer, JFR_FREE_MEMORY, table->time_ns, table->cycle_id, table->when, table->area,
              jfr_text_key(table->writer, JFR_SYMBOL, name), row.size_bytes, row.count, row.frequent_count,
              row.bytes);
}

static void add_histogram(const struct table *table, const char *name, const lgc_free_histogram *histogram)
{
    for (size_t i = 0; i < histogram->row_count; i++)
        add_free_row(table, name, histogram->rows[i]);
}

static void add_free_memory(const struct table *table, const lgc_free_memory *memory)
{
    add_histogram(table, "classes", &memory->histogram);
    for (const lgc_size_row *row = memory->exact; row < memory->exact + memory->exact_row_count; row++)
        add_free_row(table, "sizes", (lgc_free_row){row->size_bytes, row->count, JFR_NO_LONG, row->bytes});
}

void jfr_add_statistics(struct jfr_writer *writer, const struct event *event)
{
    const struct statistics_record *record = &event->statistics;
    struct table table = {writer, event->time_ns, event->cycle ? event->cycle->id : 0,
                          jfr_text_key(writer, JFR_GC_WHEN, statistics_moment_name(record->moment)),
                          jfr_text_key(writer, JFR_SYMBOL, area_name(record->area))};
    if (event->type == EVENT_ALLOCATION_PROFILE) {
        add_profile(&table, record->profile);
    } else if (event->type == EVENT_FREE_MEMORY) {
        add_free_memory(&table, record->free_memory);
    } else {
        const lgc_fragmentation *estimate = record->fragmentation;
        add_histogram(&table, "remainder", &estimate->remainder);
        JFR_EVENT(writer, JFR_FRAGMENTATION_ESTIMATE, table.time_ns, table.cycle_id, table.when,
                  estimate->initial_free_bytes, estimate->remainder.bytes, estimate->allocatable_bytes,
                  estimate->time_ns, estimate->cpu_ns);
    }
}
