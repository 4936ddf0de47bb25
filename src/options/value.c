#include "options/value.h"

#include "options/refusal.h"
#include "options/size.h"

static bool advise(const struct option_declaration *option, struct options_error *error)
{
    switch (option->kind) {
    case OPTION_POLICY: {
        const char *lead = "; try ";
        for (const struct policy_declaration *policy = policy_table; policy->name; policy++) {
            if (policy->choice == POLICY_DEFAULT)
                continue;
            refuse_further(error, "%s%s", lead, policy->name);
            lead = " or ";
        }
        return false;
    }
    case OPTION_SIZE:
        return refuse_further(error, "; try 512m or 2g");
    case OPTION_COUNT:
        return refuse_further(error, "; try a whole number from %zu to %zu", option->minimum,
                              option->maximum);
    case OPTION_SWITCH:
        return refuse_further(error, "; try on or off");
    case OPTION_FILE:
        return refuse_further(error, "; try a file name, or - for standard error");
    }
    return false;
}

/* Each reader stores the value and returns NULL, or says what is wrong with it. */

static const char *read_policy(struct text value, enum policy_choice *choice)
{
    for (const struct policy_declaration *policy = policy_table; policy->name; policy++) {
        if (!text_is_name(value, policy->name))
            continue;
        if (policy->choice == POLICY_DEFAULT)
            return "is not available";
        *choice = policy->choice;
        return NULL;
    }
    return "is unknown";
}

static bool is_negative(struct text value)
{
    return text_take_character(&value, '-') && character_is_digit(text_first(value));
}

static const char *read_size(const struct option_declaration *option, struct text value, size_t *field)
{
    if (is_negative(value))
        return "is negative";
    size_t bytes = 0;
    enum size_reading reading = size_read(value, &bytes);
    if (reading != SIZE_VALID)
        return reading == SIZE_TOO_LARGE ? "is too large" : "is not a size";
    if (bytes < option->minimum)
        return bytes ? "is too small" : "is zero";
    *field = bytes;
    return NULL;
}

static const char *read_count(const struct option_declaration *option, struct text value, unsigned *field)
{
    if (is_negative(value))
        return "is negative";
    struct text digits = text_take_while(&value, character_is_digit);
    if (text_length(value) > 0 || text_length(digits) == 0)
        return "is not a count";
    size_t count = 0;
    if (size_read(digits, &count) != SIZE_VALID || count > option->maximum)
        return "is too large";
    if (count < option->minimum)
        return "is too small";
    *field = (unsigned)count;
    return NULL;
}

static const char *read_file(struct text value, char quote, char *path)
{
    size_t used = 0;
    for (const char *next = value.start; next < value.end; next += *next == quote ? 2 : 1) {
        if (used == PATH_MAX - 1) {
            path[0] = '\0';
            return "is too long";
        }
        path[used++] = *next;
    }
    path[used] = '\0';
    return NULL;
}

bool switch_read(struct text word, bool *enabled)
{
    static const char words[][2][sizeof "false"] = {
        {"off", "on"}, {"no", "yes"}, {"false", "true"}, {"0", "1"}};
    for (size_t pair = 0; pair < sizeof words / sizeof words[0]; pair++)
        if (text_is_name(word, words[pair][false]) || text_is_name(word, words[pair][true])) {
            *enabled = text_is_name(word, words[pair][true]);
            return true;
        }
    return false;
}

static const char *read_value(const struct option_declaration *option, struct text value, char quote,
                              void *field)
{
    switch (option->kind) {
    case OPTION_POLICY:
        return read_policy(text_trimmed(value), field);
    case OPTION_SIZE:
        return read_size(option, text_trimmed(value), field);
    case OPTION_COUNT:
        return read_count(option, text_trimmed(value), field);
    case OPTION_SWITCH:
        return switch_read(text_trimmed(value), field) ? NULL : "is neither on nor off";
    case OPTION_FILE:
        return read_file(value, quote, field);
    }
    __builtin_unreachable();
}

bool option_set(struct options *options, const struct option_declaration *option, struct text value,
                char quote, struct options_error *error)
{
    if (text_length(value) == 0) {
        refuse(error, "%s needs a value", option->key);
        return advise(option, error);
    }
    const char *fault = read_value(option, value, quote, (char *)options + option->offset);
    if (!fault)
        return true;
    refuse_text(error, option->key, value, "%s", fault);
    return advise(option, error);
}
