#include "cli/census/commands.h"
#include "cli/command.h"
#include "cli/jvm/jvm.h"
#include "cli/live/commands.h"
#include "cli/reading/convert.h"
#include "cli/reading/summary.h"
#include "cli/report/report.h"
#include "cli/run.h"
#include "cli/why/why.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const struct command *const commands[] = {
    &run_command,     &jvm_command,     &ps_command,  &stat_command, &ctl_command,
    &metrics_command, &summary_command, &top_command, &diff_command, &why_command,
    &report_command,  &convert_command, NULL,
};

static const struct command *command_named(const char *name)
{
    for (const struct command *const *command = commands; *command; command++)
        if (strcmp(name, (*command)->name) == 0)
            return *command;
    fail(STATUS_USAGE, "\"%s\" is not a command; try \"lucidgc run -- PROGRAM\" or \"lucidgc --help\"", name);
}

static int print_overview(void)
{
    puts("Usage: lucidgc COMMAND [ARGUMENTS]\n"
         "       lucidgc --help | --version\n\n"
         "A garbage collector for programs that use Boehm's libgc.so.1,\n"
         "and a record of what fills the heap for those and for Java's.\n\n"
         "Commands:");
    for (const struct command *const *command = commands; *command; command++)
        printf("  %-9s %s\n", (*command)->name, (*command)->summary);
    printf("\n\"lucidgc help COMMAND\" describes each. To begin: lucidgc run %s\n\n", run_command.synopsis);
    run_command.print_details();
    return command_finish_output();
}

static bool asks_for_help(const char *argument)
{
    return argument && (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0);
}

int main(int count, char **arguments)
{
    if (count < 2)
        fail(STATUS_USAGE, "no command given; try \"lucidgc run -- PROGRAM\" or \"lucidgc --help\"");
    const char *first = arguments[1];
    if (asks_for_help(first) || strcmp(first, "help") == 0)
        return count > 2 ? command_help(command_named(arguments[2])) : print_overview();
    if (strcmp(first, "--version") == 0) {
        puts("lucidgc " LUCIDGC_VERSION);
        return command_finish_output();
    }
    const struct command *command = command_named(first);
    return asks_for_help(arguments[2]) ? command_help(command) : command->execute(arguments + 2);
}
