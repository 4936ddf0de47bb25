#include "cli/reading/arguments.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_spelled(const char *name, const char *argument)
{
    size_t length = strcspn(argument, "=");
    return name && strlen(name) == length && strncasecmp(name, argument, length) == 0;
}

/* Returns the last argument that it used. */
static char **take_flag(const struct command *command, char **argument, const struct reading_flag *flag)
{
    while (flag->name && !is_spelled(flag->name, *argument) && !is_spelled(flag->alias, *argument))
        flag++;
    if (!flag->name)
        fail(STATUS_USAGE, "\"%s\" is not a flag of %s; try \"lucidgc %s %s\"", *argument, command->name,
             command->name, command->synopsis);
    const char *equals = strchr(*argument, '=');
    if (!flag->example && equals)
        fail(STATUS_USAGE, "%s takes no value", flag->name);
    const char *value = !flag->example ? flag->name : equals ? equals + 1 : *++argument;
    if (!value || !value[0] || (flag->example && !equals && value[0] == '-' && value[1] == '-'))
        fail(STATUS_USAGE, "%s needs a value; try \"%s %s\"", flag->name, flag->name, flag->example);
    *flag->value = value;
    return argument;
}

const char *arguments_parse(const struct command *command, char **arguments, const struct reading_flag *flags)
{
    const char *path = NULL;
    bool flags_have_ended = false;
    for (char **argument = arguments; *argument; argument++) {
        if (flags_have_ended || (*argument)[0] != '-' || strcmp(*argument, "-") == 0) {
            if (path)
                fail(STATUS_USAGE, "\"%s\" is a second recording; join them: cat A B | lucidgc %s -",
                     *argument, command->name);
            path = *argument;
        } else if (strcmp(*argument, "--") == 0) {
            flags_have_ended = true;
        } else if (is_spelled("--help", *argument) || is_spelled("-h", *argument)) {
            exit(command_help(command));
        } else {
            argument = take_flag(command, argument, flags);
        }
    }
    if (!path)
        fail(STATUS_USAGE, "no recording given; try \"lucidgc %s %s\"", command->name, command->synopsis);
    return path;
}
