#include "cli/flags.h"

#include "cli/command.h"
#include "options/name.h"
#include "options/value.h"

#include <string.h>

static bool is_in_flag_name(char character)
{
    return character != '=';
}

static bool has_double_dash(char **arguments)
{
    for (; *arguments; arguments++)
        if (strcmp(*arguments, "--") == 0)
            return true;
    return false;
}

static bool is_value_of(const struct flag_rules *rules, const struct option_declaration *option,
                        char **argument)
{
    if (!*argument || strncmp(*argument, "--", 2) == 0)
        return false;
    /* Without a "--" to come, "true" and "yes" name programs. */
    bool enabled = false;
    return !option_is_switch(option) || (switch_read(text_of(*argument), &enabled) &&
                                         (rules->may_lack_program || has_double_dash(argument)));
}

static struct flag read_own_flag(char **argument)
{
    const char *equals = strchr(*argument, '=');
    struct flag flag = {
        .word = *argument, .is_own = true, .value = equals ? equals + 1 : "", .next = argument + 1};
    if (!equals && *flag.next && strncmp(*flag.next, "--", 2) != 0)
        flag.value = *flag.next++;
    return flag;
}

static struct flag read_flag(const struct flag_rules *rules, char **argument)
{
    size_t length = strcspn(*argument, "=");
    if (length == strlen(rules->own_flag) && strncmp(*argument, rules->own_flag, length) == 0)
        return read_own_flag(argument);
    struct text rest = text_of(*argument);
    struct option_name name = option_take_name(rules->family, &rest, is_in_flag_name);
    struct flag flag = {.word = *argument,
                        .option = name.option,
                        .value = name.implied_value,
                        .takes_rotation = name.takes_rotation,
                        .next = argument + 1};
    if (!flag.option || flag.value)
        return flag;
    if (text_take_character(&rest, '=') || text_length(rest) > 0)
        flag.value = rest.start;
    else if (is_value_of(rules, flag.option, flag.next))
        flag.value = *flag.next++;
    else
        flag.value = option_is_switch(flag.option) ? "on" : "";
    return flag;
}

struct flags flags_split(const struct flag_rules *rules, char **arguments)
{
    struct flags flags = {.rules = rules, .first = arguments, .end = arguments};
    while (*flags.end && **flags.end == '-' && strcmp(*flags.end, "--") != 0) {
        flags.wants_help |= strcmp(*flags.end, "--help") == 0 || strcmp(*flags.end, "-h") == 0;
        struct flag flag = read_flag(rules, flags.end);
        if (flag.is_own)
            flags.own_value = flag.value;
        flags.end = flag.next;
    }
    flags.rest = *flags.end && **flags.end == '-' ? flags.end + 1 : flags.end;
    return flags;
}

static bool is_group(const char *argument)
{
    struct text text = text_of(argument);
    return option_take_group_prefix(&text) && strchr(text.start, ',');
}

static bool set_option(struct options *options, struct flag flag, struct options_error *error)
{
    struct text value = text_of(flag.value);
    struct text numbers = {value.end, value.end};
    for (int count = 0; flag.takes_rotation && count < 2; count++) {
        const char *comma = memrchr(value.start, ',', text_length(value));
        if (comma && comma + 1 < value.end && comma + 1 + strspn(comma + 1, "0123456789") == value.end)
            numbers.start = value.end = comma;
    }
    return option_set(COLLECTOR_OPTIONS, options, flag.option, value, '\0', error) &&
           option_take_rotation(options, &numbers, error);
}

bool flags_next(const struct flags *flags, struct flag *flag)
{
    const struct flag_rules *rules = flags->rules;
    for (char **argument = flag->next ?: flags->first; argument < flags->end; argument = flag->next) {
        *flag = read_flag(rules, argument);
        if (flag->is_own && !flag->value[0])
            fail(STATUS_USAGE, "%s needs %s", rules->own_flag, rules->own_flag_advice);
        if (flag->is_own)
            continue;
        if (!flag->option)
            fail(STATUS_USAGE, "flag \"%s\" is unknown; \"lucidgc %s --help\" lists the flags", flag->word,
                 rules->command);
        return true;
    }
    return false;
}

void flags_apply_to_collector(const struct flags *flags, struct options *options)
{
    struct options_error error;
    for (struct flag flag = {0}; flags_next(flags, &flag);)
        if (is_group(flag.word) ? !options_parse(options, flag.word, &error)
                                : !set_option(options, flag, &error))
            fail(STATUS_USAGE, "%s", error.message);
}
