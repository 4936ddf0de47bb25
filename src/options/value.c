#include "options/value.h"

#include "options/duration.h"
#include "options/refusal.h"
#include "options/size.h"

#include <string.h>

static bool advise_choices(const struct option_family *family, const struct option_declaration *option,
                           struct options_error *error)
{
    const char *lead = "; try ";
    for (const struct choice_declaration *choice = family->choices; choice->name[0]; choice++) {
        if (choice->offset != option->offset)
            continue;
        bool is_last = choice[1].offset != option->offset;
        refuse_further(error, "%s%s", is_last ? " or " : lead, choice->name);
        lead = ", ";
    }
    return false;
}

static bool advise_size(const struct option_declaration *option, struct options_error *error)
{
    if (option->maximum)
        return refuse_further(error, "; try a size from %s to %s", size_name(option->minimum).text,
                              size_name(option->maximum).text);
    if (option->is_for_precise_objects || option->is_for_recording)
        return refuse_further(error, "; try a size of %s or more", size_name(option->minimum).text);
    return refuse_further(error, "; try 512m or 2g");
}

static bool advise(const struct option_family *family, const struct option_declaration *option,
                   struct options_error *error)
{
    switch (option->kind) {
    case OPTION_CHOICE:
        return advise_choices(family, option, error);
    case OPTION_SIZE:
        return advise_size(option, error);
    case OPTION_DURATION:
        return refuse_further(error, option->counts_milliseconds ? "; try 0.5ms, 3ms or 200ms"
                                                                 : "; try 500ms, 30s or 5m");
    case OPTION_COUNT:
        return refuse_further(error, "; try a whole number from %u to %u", option->minimum, option->maximum);
    case OPTION_SWITCH:
    case OPTION_OPTIONAL_SWITCH:
        return refuse_further(error, "; try on or off");
    case OPTION_FILE:
        return refuse_further(error, "; try a file name%s",
                              option->needs_regular_file ? "" : ", or - for standard error");
    case OPTION_TEXT:
        return refuse_further(error, "; put it in quotes if it has spaces or commas, or try off");
    }
    return false;
}

/* Each reader stores the value and returns NULL, or says what is wrong with it. */

static const char *read_choice(const struct option_family *family, const struct option_declaration *option,
                               struct text value, unsigned *field)
{
    for (const struct choice_declaration *choice = family->choices; choice->name[0]; choice++) {
        if (choice->offset != option->offset || !text_is_name(value, choice->name))
            continue;
        *field = choice->value;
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
    if (option->maximum && bytes > option->maximum)
        return "is too large";
    *field = bytes;
    return NULL;
}

static const char *read_duration(const struct option_declaration *option, struct text value, uint64_t *field)
{
    uint64_t duration_ns = 0;
    if (!duration_read_in(option->counts_milliseconds ? "ms" : "s", value, &duration_ns))
        return "is not a length of time";
    if (duration_ns < option->minimum)
        return "is too short";
    *field = duration_ns;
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

static const char *read_switch(const struct option_declaration *option, struct text value, void *field)
{
    bool enabled = false;
    if (!switch_read(value, &enabled))
        return "is neither on nor off";
    if (option->kind == OPTION_SWITCH)
        *(bool *)field = enabled;
    else
        *(enum switch_choice *)field = enabled ? SWITCH_ON : SWITCH_OFF;
    return NULL;
}

static bool read_off(const struct option_declaration *option, struct text value, void *field)
{
    bool enabled = false;
    if (!text_is_name(value, "none") && (!switch_read(value, &enabled) || enabled))
        return false;
    memset(field, 0, option->kind == OPTION_COUNT ? sizeof(unsigned) : sizeof(uint64_t));
    return true;
}

static const char *read_value(const struct option_family *family, const struct option_declaration *option,
                              struct text value, char quote, void *field)
{
    if (option->can_be_off && read_off(option, text_trimmed(value), field))
        return NULL;
    switch (option->kind) {
    case OPTION_CHOICE:
        return read_choice(family, option, text_trimmed(value), field);
    case OPTION_SIZE:
        return read_size(option, text_trimmed(value), field);
    case OPTION_DURATION:
        return read_duration(option, value, field);
    case OPTION_COUNT:
        return read_count(option, text_trimmed(value), field);
    case OPTION_SWITCH:
    case OPTION_OPTIONAL_SWITCH:
        return read_switch(option, text_trimmed(value), field);
    case OPTION_FILE:
    case OPTION_TEXT:
        return read_file(value, quote, field);
    }
    __builtin_unreachable();
}

bool option_set(const struct option_family *family, void *values, const struct option_declaration *option,
                struct text value, char quote, struct options_error *error)
{
    if (text_length(value) == 0) {
        refuse(error, "%s needs a value", option->key);
        return advise(family, option, error);
    }
    const char *fault = read_value(family, option, value, quote, (char *)values + option->offset);
    if (!fault)
        return true;
    refuse_text(error, option->key, value, "%s", fault);
    return advise(family, option, error);
}

bool option_take_rotation(struct options *options, struct text *rest, struct options_error *error)
{
    const struct option_declaration *option = option_table;
    while (option->offset != offsetof(struct options, verbose_gc_files))
        option++;
    for (const struct option_declaration *last = option + 1; option <= last; option++) {
        struct text after = *rest;
        if (!text_take_character(&after, ',') || !character_is_digit(text_first(after)))
            break;
        if (!option_set(COLLECTOR_OPTIONS, options, option, text_take_while(&after, character_is_digit), '\0',
                        error))
            return false;
        *rest = after;
    }
    return true;
}
