#include "cli/census/types_view.h"

#include "cli/census/alerts_view.h"

#include <inttypes.h>
#include <stdlib.h>

static void print_row(const struct types *types, const struct type *type)
{
    printf("%9s %5.1f%% %13s  ", readable_size((double)type->last.bytes).text,
           percent_of(type->last.bytes, types_last(types)->total.bytes),
           grouped_count(type->last.objects).text);
    if (types->census_count > 1)
        printf("%9s  ", signed_size(type->growth.bytes).text);
    print_type(type->name, type->loader, definitions_named(&types->last_definitions, type->name).count);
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

static void write_name(FILE *out, const char *name)
{
    fputs(name, out);
}

static void print_holders(const struct holders *holders, struct view view)
{
    size_t count = 0;
    for (const struct holder_path *path = holders->paths; path < holders->paths + holders->count; path++) {
        if (!view_shows(view, path->type))
            continue;
        if (!count++)
            printf("\n%7s  HOLDERS, in cycle %" PRId64 "\n", "SAMPLES", holders->gc_id);
        if (count > view.most_rows)
            continue;
        char *words = holder_path_words(path, write_name);
        printf("%6.0f%%  ", 100 * path->steps[path->count - 1].share);
        print_label(words);
        putchar('\n');
        free(words);
    }
    print_omitted(count > view.most_rows ? count - view.most_rows : 0);
}

static bool shows_reference(struct view view, const struct reference *reference)
{
    return view_shows(view, reference->from) || view_shows(view, reference->to);
}

static void print_references(const struct reference_batch *batch, struct view view)
{
    size_t count = 0;
    for (size_t row = 0; row < batch->count; row++) {
        if (!shows_reference(view, &batch->all[row]))
            continue;
        if (!count++)
            printf("\n%13s  FROM -> TO, in cycle %" PRId64 "%s\n", "REFERENCES", batch->gc_id,
                   batch->is_estimate ? ", as estimated from samples" : "");
        if (count > view.most_rows)
            continue;
        printf("%13s  ", grouped_count(batch->all[row].count).text);
        print_label(batch->all[row].from);
        fputs(" -> ", stdout);
        print_label(batch->all[row].to);
        putchar('\n');
    }
    print_omitted(count > view.most_rows ? count - view.most_rows : 0);
}

static void print_text(const struct types *types, const struct type **ranked, struct view view)
{
    size_t most_rows = view.most_rows;
    print_census(types_last(types), &types->run, "");
    printf("\n%9s %6s %13s  %sTYPE\n", "SIZE", "SHARE", "OBJECTS",
           types->census_count > 1 ? "   GROWTH  " : "");
    size_t count = 0;
    for (; ranked[count]; count++)
        if (count < most_rows)
            print_row(types, ranked[count]);
    print_omitted(count > most_rows ? count - most_rows : 0);
    if (!count && view.pattern)
        puts("No type matches. A pattern is for the whole name, as in '*Order*'.");
    explain_growth(types);
    alerts_print(&types->alerts);
    print_holders(&types->holders, view);
    print_references(&types->references.last, view);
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
    if (type->loader)
        json_set(row, "loader", json_text(type->loader));
    else if (types->last_definitions.count)
        json_set(row, "loaders", definitions_json(definitions_named(&types->last_definitions, type->name)));
    return row;
}

static struct json_object *holders_json(const struct holders *holders, struct view view)
{
    struct json_object *list = json_new_array();
    for (size_t index = 0; index < holders->count && json_object_array_length(list) < view.most_rows; index++)
        if (view_shows(view, holders->paths[index].type))
            json_append(list, holder_path_json(&holders->paths[index]));
    return list;
}

static struct json_object *references_json(const struct reference_batch *batch, struct view view)
{
    struct json_object *list = json_new_array();
    for (size_t index = 0; index < batch->count && json_object_array_length(list) < view.most_rows; index++) {
        if (!shows_reference(view, &batch->all[index]))
            continue;
        json_append(list, reference_json(&batch->all[index]));
    }
    return list;
}

static struct json_object *ranking_json(const struct types *types, const struct type **ranked,
                                        struct view view)
{
    struct json_object *top = json_new_object();
    json_set(top, "process", process_json(&types->run));
    json_set(top, "censuses", json_unsigned(types->census_count));
    json_set(top, "census", census_json(types_last(types)));
    struct json_object *rows = json_set(top, "types", json_new_array());
    for (size_t index = 0; ranked[index] && index < view.most_rows; index++)
        json_append(rows, type_json(types, ranked[index]));
    json_set(top, "alerts", alerts_json(&types->alerts));
    json_set(top, "references", references_json(&types->references.last, view));
    if (types->run.runtime == RUNTIME_AGENT)
        json_set(top, "holders", holders_json(&types->holders, view));
    return top;
}

void types_print(const struct types *types, struct view view)
{
    const struct type **ranked = types_ranked(types, view.order);
    size_t count = 0;
    for (const struct type **each = ranked; *each; each++)
        if (view_shows(view, (*each)->name))
            ranked[count++] = *each;
    ranked[count] = NULL;
    if (view.is_json)
        print_json(ranking_json(types, ranked, view));
    else
        print_text(types, ranked, view);
    free(ranked);
}
