#include "cli/census/alerts_view.h"

#include "cli/census/view.h"

#include <inttypes.h>

enum {
    /* They stand beside a table, which should stay on the screen. */
    MOST_LINES = 10,
    SHARE_DECIMALS = 6,
};

void alerts_print(const struct alerts *alerts)
{
    if (alerts->count)
        puts("\nCensus alerts");
    for (size_t index = 0; index < alerts->count && index < MOST_LINES; index++) {
        const struct alert *alert = &alerts->all[index];
        printf("  at %s, ", readable_time((double)alert->time_ns).text);
        print_label(alert->type);
        if (alert->is_growth)
            printf(" had grown in %" PRId64 " censuses in a row, to", alert->censuses);
        else
            printf(" took %.0f%% of the heap, with", 100 * alert->share);
        printf(" %s\n", readable_size((double)alert->bytes).text);
    }
    if (alerts->count > MOST_LINES)
        printf("  and %zu more, which --json lists\n", alerts->count - MOST_LINES);
}

struct json_object *alerts_json(const struct alerts *alerts)
{
    struct json_object *list = json_new_array();
    for (const struct alert *alert = alerts->all; alert < alerts->all + alerts->count; alert++) {
        struct json_object *row = json_append(list, json_new_object());
        json_set(row, "type", json_text(alert->type));
        json_set(row, "kind", json_text(alert->is_growth ? "growth" : "share"));
        json_set(row, "gc_id", json_integer(alert->gc_id));
        json_set(row, "time_ns", json_integer(alert->time_ns));
        json_set(row, "bytes", json_integer(alert->bytes));
        json_set(row, "share", json_decimal(alert->share, SHARE_DECIMALS));
        json_set(row, "censuses", json_integer(alert->censuses));
    }
    return list;
}
