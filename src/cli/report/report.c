#include "cli/report/report.h"

#include "cli/reading/arguments.h"
#include "cli/report/page.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const char *path, const char *other_path)
{
    struct stat status, other;
    return stat(path, &status) == 0 && stat(other_path, &other) == 0 && status.st_dev == other.st_dev &&
           status.st_ino == other.st_ino;
}

static int report(char **arguments)
{
    struct page_request request = {0};
    const struct word_flag flags[] = {
        {.name = "-o", .alias = "--output", .example = "out.html", .value = &request.page_path},
        {.name = "--dump", .example = "app.heapsnapshot", .value = &request.dump_path},
        {0},
    };
    request.recording_path = arguments_parse(&report_command, arguments, flags);
    if (!request.page_path && isatty(STDOUT_FILENO))
        fail(STATUS_USAGE, "no output given; try -o out.html");
    request.page_path = request.page_path ?: "-";
    if (request.dump_path && is_same_file(request.dump_path, request.page_path))
        fail(STATUS_USAGE, "the output is the dump itself; choose another file");
    if (request.dump_path && strcmp(request.dump_path, "-") == 0 && strcmp(request.recording_path, "-") == 0)
        fail(STATUS_USAGE, "the recording and the dump cannot both be standard input");
    page_write(&request);
    return EXIT_SUCCESS;
}

static void print_details(void)
{
    puts("  -o, --output OUT        where to write; standard output if it is - or missing\n"
         "  --dump DUMP             a heap snapshot of the same process, for retainers\n\n"
         "The page begins with findings, such as a type that leaks, and works offline.\n"
         "OUT is replaced only when the page is complete.\n"
         "FILE comes from \"lucidgc run --census --jfr FILE\", from \"lucidgc jvm\" or from a\n"
         "JVM's own recorder. It may be an incident archive; - is standard input.\n"
         "\"lucidgc run --report OUT -- PROGRAM\" does it all in one step.");
}

const struct command report_command = {
    .name = "report",
    .synopsis = "FILE [-o OUT] [--dump DUMP]",
    .summary = "Turn a recording into one web page, with findings and charts",
    .print_details = print_details,
    .execute = report,
};
