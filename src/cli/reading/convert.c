#include "cli/reading/convert.h"

#include "cli/reading/arguments.h"
#include "cli/reading/destination.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct format {
    const char *name;
    const char *extension;
    void (*convert)(struct recording *recording, FILE *out);
} formats[] = {
    {"trace", ".json", convert_to_trace},
    {"csv", ".csv", convert_to_csv},
};

static const struct format *format_for(const char *name, const char *output)
{
    const char *extension = strrchr(output, '.');
    for (const struct format *format = formats; format < formats + sizeof formats / sizeof *formats; format++)
        if (name ? strcasecmp(name, format->name) == 0
                 : extension && strcasecmp(extension, format->extension) == 0)
            return format;
    if (name)
        fail(STATUS_USAGE, "\"%s\" is not a format; try --to trace or --to csv", name);
    fail(STATUS_USAGE, "no format given; try --to trace or --to csv");
}

static int convert(char **arguments)
{
    const char *format_name = NULL, *output = "-";
    const struct word_flag flags[] = {
        {.name = "--to", .example = "trace", .value = &format_name},
        {.name = "-o", .alias = "--output", .example = "out.json", .value = &output},
        {0},
    };
    const char *path = arguments_parse(&convert_command, arguments, flags);
    const struct format *format = format_for(format_name, output);
    struct recording *recording = recording_open(path);
    FILE *out = destination_open(output, path);
    format->convert(recording, out);
    destination_commit(out);
    return EXIT_SUCCESS;
}

static void print_details(void)
{
    puts("  --to trace              Chrome trace events, for Perfetto or DevTools\n"
         "  --to csv                one row for each cycle\n"
         "  -o, --output OUT        where to write; standard output if it is - or missing\n\n"
         "Without --to, the name OUT.json means trace and OUT.csv means csv.\n"
         "OUT is replaced only when the conversion has succeeded.\n"
         "FILE comes from \"lucidgc run --jfr FILE\", from \"lucidgc jvm\" or from a JVM's own\n"
         "recorder. It may be an incident archive; - is standard input.");
}

const struct command convert_command = {
    .name = "convert",
    .synopsis = "FILE --to trace|csv [-o OUT]",
    .summary = "Turn a recording into Chrome trace events or CSV",
    .print_details = print_details,
    .execute = convert,
};
