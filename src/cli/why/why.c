#include "cli/why/why.h"

#include "cli/why/output.h"
#include "cli/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* About two screens. */
#define DEFAULT_LIMIT "10"

static size_t parse_limit(const char *text)
{
    size_t limit = text[strspn(text, "0123456789")] ? 0 : strtoull(text, NULL, 10);
    if (!limit)
        fail(STATUS_USAGE, "limit \"%s\" is not a number of retainers; try --limit 20", text);
    return limit;
}

static int explain(char **arguments)
{
    const char *json = NULL, *limit = DEFAULT_LIMIT;
    const struct word_flag flags[] = {
        {.name = "--json", .value = &json}, {.name = "--limit", .example = "20", .value = &limit}, {0}};
    size_t count = words_take_flags(&why_command, arguments, flags);
    if (!count)
        fail(STATUS_USAGE, "no dump given; \"lucidgc run --dump FILE -- PROGRAM\" writes one");
    if (count > 2)
        fail(STATUS_USAGE, "\"%s\" is a second type; put quotes around a name with spaces", arguments[2]);
    struct retainers_request request = {
        .path = arguments[0], .type = arguments[1], .limit = parse_limit(limit), .shows_progress = true};
    char *error;
    struct retainers *retainers = retainers_find(&request, &error);
    if (!retainers)
        fail(STATUS_FAILED, "%s", error);
    if (json)
        output_retainers_as_json(retainers);
    else
        output_retainers_as_text(retainers);
    retainers_free(retainers);
    return command_finish_output();
}

static void print_details(void)
{
    puts("  --limit N               show N retainers (default " DEFAULT_LIMIT ")\n"
         "  --json                  print the same as JSON\n\n"
         "Lists the largest retainers: what would be freed with each, and its shortest\n"
         "path from a root. \"?>\" marks a conservative guess, such as a stack word.\n"
         "With TYPE, a name or part of one, lists what keeps objects of that type alive.\n"
         "DUMP comes from \"lucidgc run --dump FILE\" or \"lucidgc ctl PID dump FILE\",\n"
         "or from Node or Chrome; - is standard input.");
}

const struct command why_command = {
    .name = "why",
    .synopsis = "DUMP [TYPE] [--limit N] [--json]",
    .summary = "Show what keeps the objects of a heap dump alive",
    .print_details = print_details,
    .execute = explain,
};
