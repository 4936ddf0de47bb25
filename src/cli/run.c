#include "cli/run.h"

#include "cli/environment.h"
#include "cli/flag_help.h"
#include "cli/flags.h"
#include "cli/library.h"
#include "cli/obstacles.h"
#include "cli/program.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool can_append_to(const char *path)
{
    /* Opening and closing a named pipe would tell its reader that the log has ended. */
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return access(path, W_OK) == 0;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    return descriptor >= 0 && close(descriptor) == 0;
}

/* The program may change its directory, or start others elsewhere, before the library opens the log. */
static void make_absolute(char path[PATH_MAX])
{
    char directory[PATH_MAX];
    if (!getcwd(directory, sizeof directory))
        fail(STATUS_FAILED, "cannot find the current directory: %s; give the log's full path",
             strerror(errno));
    char *absolute = formatted("%s/%s", directory, path);
    if (snprintf(path, PATH_MAX, "%s", absolute) >= PATH_MAX)
        fail(STATUS_FAILED, "the log's full path is too long; choose a shorter one");
    free(absolute);
}

static void prepare_log(char path[PATH_MAX])
{
    if (path[0] == '\0' || strcmp(path, "-") == 0)
        return;
    if (path[0] != '/')
        make_absolute(path);
    if (!can_append_to(path))
        fail(STATUS_FAILED, "cannot open the log %s: %s; choose another file, or - for standard error", path,
             strerror(errno));
}

static int run(char **arguments)
{
    struct options options = {0};
    struct flags flags = flags_split(arguments);
    if (flags.wants_help)
        return command_help(&run_command);
    environment_read_options(&options);
    flags_apply(&flags, &options);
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
    prepare_log(options.log_path);
    environment_write_options(&options);
    environment_prefer_folder(library.folder);
    obstacles_report(path, &library);
    program_become(path, program);
}

static void print_details(void)
{
    flag_help_print();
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
