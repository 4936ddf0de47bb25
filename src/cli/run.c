#include "cli/run.h"

#include "cli/environment.h"
#include "cli/files.h"
#include "cli/flag_help.h"
#include "cli/flags.h"
#include "cli/library.h"
#include "cli/obstacles.h"
#include "cli/program.h"
#include "cli/report/reported_run.h"

#include <stdio.h>

static int run(char **arguments)
{
    struct options options = {0};
    const struct flag_rules rules = {COLLECTOR_OPTIONS, "run", "--report", "a file; try --report out.html",
                                     false};
    struct flags flags = flags_split(&rules, arguments);
    const char *report_path = flags.own_value;
    if (flags.wants_help)
        return command_help(&run_command);
    environment_read_options(&options);
    struct options inherited = options;
    options.census |= report_path != NULL;
    flags_apply_to_collector(&flags, &options);
    struct options_error error;
    if (!options_check(&options, &error))
        fail(STATUS_USAGE, "%s", error.message);
    char **program = flags.rest;
    if (!program[0])
        fail(STATUS_USAGE, "no program given; try \"lucidgc run -- guile program.scm\"");

    struct library library;
    library_locate(&library);
    char *path = program_find(program[0]);
    if (!path)
        fail(STATUS_NOT_FOUND, "%s: command not found", program[0]);
    if (report_path)
        reported_run_begin(report_path, &options);
    files_prepare(&options, &inherited);
    environment_write_options(&options);
    environment_prefer_folder(library.folder);
    obstacles_report(path, &library);
    program_become(path, program);
}

static void print_details(void)
{
    flag_help_print_collector();
    puts("\nA SIZE is a number of bytes, or has a unit: 64k, 512m, 1.5g.\n"
         "A flag without a value is a switch, which also takes =on and =off.\n"
         "Each flag is also an option in LUCIDGC_OPTIONS=\"policy=nogc,max-heap=2g\"; flags win.\n"
         "See \"man lucidgc\" for more.");
}

const struct command run_command = {
    .name = "run",
    .synopsis = "[FLAGS] -- PROGRAM [ARGUMENTS]",
    .summary = "Run a program on lucidgc in place of the system's libgc",
    .print_details = print_details,
    .execute = run,
};
