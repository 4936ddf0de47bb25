#include "cli/census/changes.h"

#include "cli/census/labels.h"
#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

struct change {
    const char *name, *loader;
    struct amount from, to;
    struct definitions from_loaders, to_loaders;
};

static struct amount difference(const struct change *change)
{
    return (struct amount){change->to.objects - change->from.objects, change->to.bytes - change->from.bytes};
}

static int by_magnitude(int64_t first, int64_t second)
{
    return (llabs(first) < llabs(second)) - (llabs(first) > llabs(second));
}

static int by_order(const void *left, const void *right, void *wanted)
{
    const struct change *first = left, *second = right;
    struct amount one = difference(first), other = difference(second);
    int order = 0;
    if (*(enum type_order *)wanted == ORDER_GROWTH)
        order = (one.bytes < other.bytes) - (one.bytes > other.bytes);
    else if (*(enum type_order *)wanted == ORDER_COUNT)
        order = by_magnitude(one.objects, other.objects);
    order = order ? order : by_magnitude(one.bytes, other.bytes);
    return order ? order : strcmp(first->name, second->name) ?: strcmp(first->loader ?: "", second->loader ?: "");
}

static struct change *change_of(struct change *changes, const struct type *type)
{
    struct change *change = &changes[label_number(type->key)];
    change->name = type->name;
    change->loader = type->loader;
    return change;
}

static struct definitions loaders_of(struct side side, const char *name)
{
    return definitions_named(types_definitions(side.types, side.census), name);
}

/* Returns how many there are. `changes` is zeroed, and has a place for every label. */
static size_t find_changes(struct side from, struct side to, struct view view, struct change *changes)
{
    for (const struct type *type = from.types->all; type < from.types->all + from.types->count; type++)
        change_of(changes, type)->from = census_amount(from.census, type->index);
    for (const struct type *type = to.types->all; type < to.types->all + to.types->count; type++)
        change_of(changes, type)->to = census_amount(to.census, type->index);
    size_t count = 0;
    for (struct change *change = changes; change < changes + label_count(); change++) {
        if (!(difference(change).bytes || difference(change).objects) || !view_shows(view, change->name))
            continue;
        change->from_loaders = loaders_of(from, change->name);
        change->to_loaders = loaders_of(to, change->name);
        changes[count++] = *change;
    }
    return count;
}

static void print_row(const struct change *change)
{
    printf("%9s %13s %9s %9s  ", signed_size(difference(change).bytes).text,
           signed_count(difference(change).objects).text, readable_size((double)change->from.bytes).text,
           readable_size((double)change->to.bytes).text);
    print_type(change->name, change->loader, change->to_loaders.count);
    putchar('\n');
}

static void print_text(struct side from, struct side to, const struct change *changes, size_t count,
                       struct view view)
{
    fputs("From  ", stdout);
    print_census(from.census, &from.types->run, "      ");
    fputs("To    ", stdout);
    print_census(to.census, &to.types->run, "      ");
    if (!count) {
        printf("\nNo type%s has changed.\n", view.pattern ? " that matches" : "");
        return;
    }
    printf("\n%9s %13s %9s %9s  TYPE\n", "CHANGE", "OBJECTS", "FROM", "TO");
    print_row(&(struct change){.name = "(all types)", .from = from.census->total, .to = to.census->total});
    size_t row = 0;
    for (; row < count && row < view.most_rows; row++)
        print_row(&changes[row]);
    print_omitted(count - row);
}

static struct json_object *side_json(struct side side)
{
    struct json_object *census = census_json(side.census);
    json_set(census, "process", process_json(&side.types->run));
    return census;
}

static struct json_object *changes_json(struct side from, struct side to, const struct change *changes,
                                        size_t count)
{
    struct json_object *diff = json_new_object();
    json_set(diff, "from", side_json(from));
    json_set(diff, "to", side_json(to));
    struct json_object *rows = json_set(diff, "types", json_new_array());
    for (const struct change *change = changes; change < changes + count; change++) {
        struct json_object *row = json_append(rows, json_new_object());
        json_set(row, "name", json_text(change->name));
        json_set(row, "change_objects", json_integer(difference(change).objects));
        json_set(row, "change_bytes", json_integer(difference(change).bytes));
        json_set(row, "from_objects", json_integer(change->from.objects));
        json_set(row, "from_bytes", json_integer(change->from.bytes));
        json_set(row, "to_objects", json_integer(change->to.objects));
        json_set(row, "to_bytes", json_integer(change->to.bytes));
        if (change->loader) {
            json_set(row, "loader", json_text(change->loader));
        } else if (change->from_loaders.count || change->to_loaders.count) {
            json_set(row, "from_loaders", definitions_json(change->from_loaders));
            json_set(row, "to_loaders", definitions_json(change->to_loaders));
        }
    }
    return diff;
}

void changes_print(struct side from, struct side to, struct view view)
{
    struct change *changes = allocated(label_count() + 1, sizeof *changes);
    size_t count = find_changes(from, to, view, changes);
    qsort_r(changes, count, sizeof *changes, by_order, &view.order);
    if (view.is_json)
        print_json(changes_json(from, to, changes, count < view.most_rows ? count : view.most_rows));
    else
        print_text(from, to, changes, count, view);
    free(changes);
}
