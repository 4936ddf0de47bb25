#include "cli/report/sizes.h"

#include "cli/command.h"
#include "cli/reading/names.h"

#include <stdlib.h>

enum {
    /* Four classes to each power of two. */
    MOST_CLASSES = 4 * 64,
};

struct class_table {
    size_t count;
    struct class_row {
        int64_t size_bytes;
        double count, bytes;
    } rows[MOST_CLASSES];
};

struct sizes {
    struct class_table allocated, free;
    int64_t free_time_ns;
    const char *free_moment;
    int64_t free_bytes, unusable_bytes;
};

/* The parts of the tenured space are also reported as their sum. */
static bool is_class_row(struct jfr_value fields)
{
    return name_is(name_of(jfr_field(fields, "table")), "classes") &&
           name_is_among(name_of(jfr_field(fields, "area")),
                         (const char *const[]){"nursery", "tenured", NULL});
}

static void add_row(struct class_table *table, struct jfr_value fields)
{
    int64_t size_bytes = event_amount(fields, "size");
    int64_t count = event_amount(fields, "count"), bytes = event_amount(fields, "bytes");
    size_t index = 0;
    while (index < table->count && table->rows[index].size_bytes != size_bytes)
        index++;
    if (index == MOST_CLASSES || size_bytes < 0 || count <= 0 || bytes < 0)
        return;
    if (index == table->count)
        table->rows[table->count++] = (struct class_row){.size_bytes = size_bytes};
    table->rows[index].count += (double)count;
    table->rows[index].bytes += (double)bytes;
}

static void on_allocation(void *context, const struct jfr_event *event)
{
    if (is_class_row(event->fields))
        add_row(&((struct sizes *)context)->allocated, event->fields);
}

static void on_free_memory(void *context, const struct jfr_event *event)
{
    struct sizes *sizes = context;
    if (!is_class_row(event->fields))
        return;
    const char *moment = name_of(jfr_field(event->fields, "when"));
    if (event->start_ns != sizes->free_time_ns || moment != sizes->free_moment)
        sizes->free.count = 0;
    sizes->free_time_ns = event->start_ns;
    sizes->free_moment = moment;
    add_row(&sizes->free, event->fields);
}

static void on_estimate(void *context, const struct jfr_event *event)
{
    struct sizes *sizes = context;
    sizes->free_bytes = event_amount(event->fields, "initialFree");
    sizes->unusable_bytes = event_amount(event->fields, "remainingFree");
}

struct sizes *sizes_listen(struct recording *recording)
{
    static const struct event_handler handlers[] = {
        {"lucidgc.AllocationSize", on_allocation},
        {"lucidgc.FreeMemory", on_free_memory},
        {"lucidgc.FragmentationEstimate", on_estimate},
        {0},
    };
    struct sizes *sizes = allocated(1, sizeof *sizes);
    recording_listen(recording, handlers, NULL, sizes);
    return sizes;
}

static struct json_object *table_json(const struct class_table *table)
{
    struct json_object *list = json_new_array();
    for (const struct class_row *row = table->rows; row < table->rows + table->count; row++) {
        struct json_object *entry = json_append(list, json_new_object());
        json_set(entry, "size_bytes", json_integer(row->size_bytes));
        json_set(entry, "count", json_decimal(row->count, 0));
        json_set(entry, "bytes", json_decimal(row->bytes, 0));
    }
    return list;
}

struct json_object *sizes_finish(struct sizes *sizes)
{
    struct json_object *json = json_new_object();
    json_set(json, "allocated", table_json(&sizes->allocated));
    json_set(json, "free", table_json(&sizes->free));
    bool has_estimate = sizes->free_bytes > 0 && sizes->unusable_bytes >= 0;
    struct json_object *estimate = json_set(json, "estimate", has_estimate ? json_new_object() : NULL);
    if (estimate) {
        json_set(estimate, "free_bytes", json_integer(sizes->free_bytes));
        json_set(estimate, "unusable_bytes", json_integer(sizes->unusable_bytes));
    }
    free(sizes);
    return json;
}
