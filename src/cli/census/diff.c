#include "cli/census/changes.h"
#include "cli/census/commands.h"
#include "cli/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    FROM,
    TO,
};

static int64_t read_gc_id(const char *flag, const char *word)
{
    if (word && word[strspn(word, "0123456789")])
        fail(STATUS_USAGE, "%s \"%s\" is not the number of a cycle", flag, word);
    return word ? strtoll(word, NULL, 10) : JFR_ABSENT;
}

static struct types *read_types(const char *path, const int64_t gc_ids[2], struct view view)
{
    struct recording *recording = recording_open(path);
    struct types *types = types_listen(recording);
    types->are_by_loader = view.is_by_loader;
    types->wanted[FROM].gc_id = gc_ids[FROM];
    types->wanted[TO].gc_id = gc_ids[TO];
    recording_read(recording);
    require_census(types, path);
    return types;
}

static int64_t nearest_gc_id(const struct history *history, int64_t gc_id)
{
    int64_t nearest = history->censuses[0].gc_id;
    for (size_t index = 1; index < history->count; index++)
        if (llabs(history->censuses[index].gc_id - gc_id) < llabs(nearest - gc_id))
            nearest = history->censuses[index].gc_id;
    return nearest;
}

static struct side side_of(const char *path, const struct types *types, int end, const struct census *usual)
{
    const struct wanted_census *wanted = &types->wanted[end];
    if (wanted->gc_id == JFR_ABSENT)
        return (struct side){types, usual};
    if (!wanted->is_found)
        fail(STATUS_FAILED,
             "%s has no census of cycle %" PRId64 "; its censuses are of global cycles from %" PRId64
             " to %" PRId64 ", such as %" PRId64,
             path, wanted->gc_id, types_first(types)->gc_id, types_last(types)->gc_id,
             nearest_gc_id(&types->history, wanted->gc_id));
    return (struct side){types, &wanted->census};
}

static int diff(char **arguments)
{
    const char *from = NULL, *to = NULL, *order = NULL, *limit = NULL, *json = NULL;
    const char *pattern = NULL, *loaders = NULL;
    const struct word_flag flags[] = {
        {"--from", "12", &from, NULL},       {"--to", "40", &to, NULL},
        {"--by", "count", &order, NULL},     {"--limit", "50", &limit, "-n"},
        {"--json", NULL, &json, NULL},       {"--match", "'com.shop.*'", &pattern, NULL},
        {"--loaders", NULL, &loaders, NULL}, {0},
    };
    size_t count = words_take_flags(&diff_command, arguments, flags);
    if (!count)
        fail(STATUS_USAGE, "no recording given; try \"lucidgc diff %s\"", diff_command.synopsis);
    bool has_two = count > 1;
    words_refuse_extra(&diff_command, arguments[1 + has_two]);
    struct view view = view_read(order, limit, json);
    view.pattern = pattern;
    view.is_by_loader = loaders != NULL;
    const int64_t gc_ids[] = {[FROM] = read_gc_id("--from", from), [TO] = read_gc_id("--to", to)};

    struct types *earlier = read_types(arguments[0], gc_ids, view);
    struct types *later = has_two ? read_types(arguments[1], gc_ids, view) : earlier;
    if (!has_two && earlier->census_count < 2)
        fail(STATUS_FAILED,
             "%s has only one census; give a second recording, or record with --census-interval 1s",
             arguments[0]);
    struct side start =
        side_of(arguments[0], earlier, FROM, has_two ? types_last(earlier) : types_first(earlier));
    changes_print(start, side_of(arguments[has_two], later, TO, types_last(later)), view);
    if (has_two)
        types_free(later);
    types_free(earlier);
    return command_finish_output();
}

static void print_details(void)
{
    puts("  --from CYCLE            the census to start from, by its cycle's number (gcId)\n"
         "  --to CYCLE              the census to compare with it\n"
         "  --by size|count|growth  the largest change of bytes or of objects first, or\n"
         "                          the largest rise; size by default\n"
         "  --match PATTERN         only types of such a name, as in 'com.shop.*'\n"
         "  --loaders               for a JVM, a row for each loader that defines a name\n"
         "  --limit N               so many rows, or all; 20 by default, and all in JSON\n"
         "  --json                  print exact figures as JSON\n\n"
         "Compares the first and the last census of one recording, or the last of each of\n"
         "two. FILE comes from \"lucidgc run --census --jfr FILE\", from \"lucidgc jvm\" or\n"
         "from a JVM's own recorder. It may be an incident archive.");
}

const struct command diff_command = {
    .name = "diff",
    .synopsis = "FILE [FILE] [--from CYCLE] [--to CYCLE] [--json]",
    .summary = "Show how each type changed between two censuses",
    .print_details = print_details,
    .execute = diff,
};
