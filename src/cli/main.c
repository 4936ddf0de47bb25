#include "cli/command.h"
#include "cli/run.h"

#include <stdio.h>
#include <string.h>

static const struct command *const commands[] = {&run_command, NULL};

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
         "A garbage collector for programs that use Boehm's libgc.so.1.");
    for (const struct command *const *command = commands; *command; command++) {
        printf("\nlucidgc %s %s\n  %s.\n\n", (*command)->name, (*command)->synopsis, (*command)->summary);
        (*command)->print_details();
    }
    return command_finish_output();
}

int main(int count, char **arguments)
{
    if (count < 2)
        fail(STATUS_USAGE, "no command given; try \"lucidgc run -- PROGRAM\" or \"lucidgc --help\"");
    const char *first = arguments[1];
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        return count > 2 ? command_help(command_named(arguments[2])) : print_overview();
    if (strcmp(first, "--version") == 0) {
        puts("lucidgc " LUCIDGC_VERSION);
        return command_finish_output();
    }
    return command_named(first)->execute(arguments + 2);
}
