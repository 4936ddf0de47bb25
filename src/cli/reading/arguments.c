#include "cli/reading/arguments.h"

const char *arguments_parse(const struct command *command, char **arguments, const struct word_flag *flags)
{
    size_t count = words_take_flags(command, arguments, flags);
    if (!count)
        fail(STATUS_USAGE, "no recording given; try \"lucidgc %s %s\"", command->name, command->synopsis);
    if (count > 1)
        fail(STATUS_USAGE, "\"%s\" is a second recording; join them: cat A B | lucidgc %s -", arguments[1],
             command->name);
    return arguments[0];
}
