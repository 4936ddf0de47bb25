#include "cli/reading/summary.h"

#include "cli/reading/arguments.h"
#include "cli/reading/figures.h"

#include <stdio.h>

static int summarize(char **arguments)
{
    const char *json = NULL;
    const struct word_flag flags[] = {{.name = "--json", .value = &json}, {0}};
    struct figures *figures = figures_gather(arguments_parse(&summary_command, arguments, flags));
    if (json)
        summary_print_json(figures);
    else
        summary_print_text(figures);
    figures_free(figures);
    return command_finish_output();
}

static void print_details(void)
{
    puts("  --json                  print the same figures, and the whole series, as JSON\n\n"
         "Shows throughput, pause percentiles, the allocation rate, the live size over\n"
         "time and the causes of cycles, with advice where the figures support it.\n"
         "FILE comes from \"lucidgc run --jfr FILE\", from \"lucidgc jvm\" or from a JVM's own\n"
         "recorder. It may be an incident archive; - is standard input.");
}

const struct command summary_command = {
    .name = "summary",
    .synopsis = "FILE [--json]",
    .summary = "Show pauses, allocation, live size and advice from a recording",
    .print_details = print_details,
    .execute = summarize,
};
