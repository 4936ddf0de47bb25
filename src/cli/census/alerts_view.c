#include "cli/census/alerts_view.h"

#include "cli/census/view.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* They stand beside a table, which should stay on the screen. */
    MOST_LINES = 10,
};

char *alert_words(const struct alert *alert)
{
    struct quantity size = readable_size((double)alert->bytes);
    switch (alert->kind) {
    case ALERT_GROWTH:
        return formatted(" had grown in %" PRId64 " censuses in a row, to %s", alert->censuses, size.text);
    case ALERT_SIZE:
        return formatted(" had passed the size for an alert, with %s", size.text);
    case ALERT_HEAP:
        return formatted("a major collection left %.0f%% of the maximum heap in use, with %s",
                         100 * alert->share, size.text);
    case ALERT_METASPACE:
        return formatted("metaspace had passed the size for an alert, with %s", size.text);
    default:
        return formatted(" took %.0f%% of the %sheap, with %s", 100 * alert->share,
                         alert->is_of_maximum ? "maximum " : "", size.text);
    }
}

void alerts_print(const struct alerts *alerts)
{
    if (alerts->count)
        puts("\nCensus alerts");
    for (size_t index = 0; index < alerts->count && index < MOST_LINES; index++) {
        const struct alert *alert = &alerts->all[index];
        printf("  at %s, ", readable_time((double)alert->time_ns).text);
        if (alert->type)
            print_label(alert->type);
        char *words = alert_words(alert);
        puts(words);
        free(words);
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
        json_set(row, "kind", json_text(alert_kind_names[alert->kind]));
        json_set(row, "gc_id", json_integer(alert->gc_id));
        json_set(row, "time_ns", json_integer(alert->time_ns));
        json_set(row, "bytes", json_integer(alert->bytes));
        json_set(row, "share", json_decimal(alert->share, SHARE_DECIMALS));
        json_set(row, "censuses", json_integer(alert->censuses));
    }
    return list;
}
