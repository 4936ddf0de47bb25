#include "cli/census/types_view.h"

#include "cli/census/alerts_view.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SHARE_DECIMALS = 6,
};

static void print_row(const struct types *types, const struct type *type)
{
    printf("%9s %5.1f%% %13s  ", readable_size((double)type->last.bytes).text,
           percent_of(type->last.bytes, types_last(types)->total.bytes),
           grouped_count(type->last.objects).text);
    if (types->census_count > 1)
        printf("%9s  ", signed_size(type->growth.bytes).text);
    print_label(type->name);
    putchar('\n');
}

static void explain_growth(const struct types *types)
{
    struct quantity span = readable_time((double)(types_last(types)->time_ns - types_first(types)->time_ns));
    if (types->census_count == 2)
        printf("\nGrowth is the change since cycle %" PRId64 ", %s before.\n", types_first(types)->gc_id,
               span.text);
    else if (types->census_count > 2)
        printf("\n%s censuses in %s.\n" TREND_EXPLANATION "\n",
               grouped_count((int64_t)types->census_count).text, span.text);
}

static void print_references(const struct reference_batch *batch, size_t most_rows)
{
    if (!batch->count)
        return;
    printf("\n%13s  FROM -> TO, in cycle %" PRId64 "\n", "REFERENCES", batch->gc_id);
    size_t row = 0;
    for (; row < batch->count && row < most_rows; row++) {
        printf("%13s  ", grouped_count(batch->all[row].count).text);
        print_label(batch->all[row].from);
        fputs(" -> ", stdout);
        print_label(batch->all[row].to);
        putchar('\n');
    }
    print_omitted(batch->count - row);
}

static void print_text(const struct types *types, const struct type **ranked, size_t most_rows)
{
    print_census(types_last(types), &types->run);
    printf("\n%9s %6s %13s  %sTYPE\n", "SIZE", "SHARE", "OBJECTS",
           types->census_count > 1 ? "   GROWTH  " : "");
    size_t count = 0;
    for (; ranked[count]; count++)
        if (count < most_rows)
            print_row(types, ranked[count]);
    print_omitted(count > most_rows ? count - most_rows : 0);
    explain_growth(types);
    alerts_print(&types->alerts);
    print_references(&types->references.last, most_rows);
}

static struct json_object *type_json(const struct types *types, const struct type *type)
{
    struct json_object *row = json_new_object();
    json_set(row, "name", json_text(type->name));
    json_set(row, "objects", json_integer(type->last.objects));
    json_set(row, "bytes", json_integer(type->last.bytes));
    json_set(
        row, "share",
        json_decimal(percent_of(type->last.bytes, types_last(types)->total.bytes) / 100, SHARE_DECIMALS));
    json_set(row, "growth_bytes", types->census_count > 1 ? json_integer(type->growth.bytes) : NULL);
    json_set(row, "growth_span_ns", type->growth.bytes ? json_integer(type->growth.span_ns) : NULL);
    return row;
}

static struct json_object *references_json(const struct reference_batch *batch, size_t most_rows)
{
    struct json_object *list = json_new_array();
    for (size_t index = 0; index < batch->count && index < most_rows; index++) {
        struct json_object *row = json_append(list, json_new_object());
        json_set(row, "from", json_text(batch->all[index].from));
        json_set(row, "to", json_text(batch->all[index].to));
        json_set(row, "count", json_integer(batch->all[index].count));
    }
    return list;
}

static struct json_object *ranking_json(const struct types *types, const struct type **ranked,
                                        size_t most_rows)
{
    struct json_object *top = json_new_object();
    json_set(top, "process", process_json(&types->run));
    json_set(top, "censuses", json_unsigned(types->census_count));
    json_set(top, "census", census_json(types_last(types)));
    struct json_object *rows = json_set(top, "types", json_new_array());
    for (size_t index = 0; ranked[index] && index < most_rows; index++)
        json_append(rows, type_json(types, ranked[index]));
    json_set(top, "alerts", alerts_json(&types->alerts));
    json_set(top, "references", references_json(&types->references.last, most_rows));
    return top;
}

void types_print(const struct types *types, struct view view)
{
    const struct type **ranked = types_ranked(types, view.order);
    if (view.is_json)
        print_json(ranking_json(types, ranked, view.most_rows));
    else
        print_text(types, ranked, view.most_rows);
    free(ranked);
}
