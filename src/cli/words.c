#include "cli/words.h"

#include "options/duration.h"
#include "options/text.h"

#include <stdlib.h>
#include <string.h>

/* A negative number is left for its reader to refuse, which can say more. */
static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1] != '\0' && !character_is_digit(word[1]);
}

static bool is_spelled(const char *name, const char *word)
{
    return name && text_is_name((struct text){word, word + strcspn(word, "=")}, name);
}

/* Returns the last word that belongs to the flag. */
static char **take_flag(const struct command *command, char **word, const struct word_flag *flag)
{
    if (is_spelled("--help", *word) || is_spelled("-h", *word))
        exit(command_help(command));
    size_t length = strcspn(*word, "=");
    while (flag->name && !is_spelled(flag->name, *word) && !is_spelled(flag->alias, *word))
        flag++;
    if (!flag->name)
        fail(STATUS_USAGE, "flag \"%s\" is unknown; try \"lucidgc %s %s\"", *word, command->name,
             command->synopsis);
    const char *attached = (*word)[length] ? *word + length + 1 : NULL;
    if (attached && !flag->example)
        fail(STATUS_USAGE, "%s takes no value", flag->name);
    *flag->value = !flag->example ? flag->name : attached ? attached : *++word;
    if (!*flag->value || !**flag->value || (flag->example && !attached && strncmp(*word, "--", 2) == 0))
        fail(STATUS_USAGE, "%s needs a value; try \"%s %s\"", flag->name, flag->name, flag->example);
    return word;
}

size_t words_take_flags(const struct command *command, char **arguments, const struct word_flag *flags)
{
    size_t count = 0;
    bool flags_have_ended = false;
    for (char **word = arguments; *word; word++) {
        if (flags_have_ended || !is_flag(*word))
            arguments[count++] = *word;
        else if (strcmp(*word, "--") == 0)
            flags_have_ended = true;
        else
            word = take_flag(command, word, flags);
    }
    arguments[count] = NULL;
    return count;
}

void words_refuse_extra(const struct command *command, const char *word)
{
    if (word)
        fail(STATUS_USAGE, "\"%s\" is one word too many; the usage is \"lucidgc %s %s\"", word, command->name,
             command->synopsis);
}

uint64_t words_duration_ns(const char *flag, const char *value, uint64_t usual_ns)
{
    uint64_t duration_ns = usual_ns;
    if (value && !duration_read(text_of(value), &duration_ns))
        fail(STATUS_USAGE, "%s \"%s\" is not a duration; try 10, 500ms or 2m", flag, value);
    return duration_ns;
}
