/* Splits a list into options and values. Commas, semicolons and white space all separate. */
#include "options/duration.h"
#include "options/name.h"
#include "options/refusal.h"
#include "options/size.h"
#include "options/value.h"

static bool is_separator(char character)
{
    return character == ',' || character == ';' || character_is_space(character);
}

static bool is_in_word(char character)
{
    return !is_separator(character);
}

static bool is_in_key(char character)
{
    return is_in_word(character) && character != '=' && character != ':';
}

static bool is_quote(char character)
{
    return character == '"' || character == '\'';
}

static bool refuse_unknown(const struct option_family *family, struct text rest,
                           const struct option_declaration *previous, struct options_error *error)
{
    struct text word = text_take_while(&rest, is_in_word);
    refuse_text(error, "option", word, "is unknown; ");
    if (previous && option_is_free_text(previous))
        refuse_further(error, "put a %s with spaces or commas in quotes, or ",
                       previous->kind == OPTION_FILE ? "file name" : "value");
    return option_suggest_keys(family, text_take_while(&word, is_in_key), error);
}

/* `rest` begins just after the opening quote. */
static bool take_quoted(struct text *rest, char quote, struct text *inside)
{
    inside->start = rest->start;
    while (text_length(*rest) > 0) {
        inside->end = rest->start;
        if (!text_take_character(rest, quote))
            rest->start++;
        else if (!text_take_character(rest, quote))
            return true;
    }
    return false;
}

/* A number may run over a separator: "2 GB" is one value, and "1,5g" must be refused as one. */
static struct text take_number(struct text *rest, bool (*is_unit)(struct text word))
{
    struct text value = text_take_while(rest, is_in_word);
    while (text_length(value) > 0 && character_is_digit(value.end[-1])) {
        struct text after = *rest;
        if (!text_take_character(&after, ','))
            text_take_while(&after, character_is_space);
        struct text word = text_take_while(&after, is_in_word);
        if (!is_unit(word) && !character_is_digit(text_first(word)))
            break;
        value.end = word.end;
        *rest = after;
    }
    return value;
}

static bool begins_with_option(const struct option_family *family, struct text rest,
                               const struct option_declaration *before)
{
    const struct option_declaration *option = option_take_name(family, &rest, is_in_key).option;
    return option && (option->is_reserved || !option_is_free_text(before));
}

static bool begins_with_switch_value(struct text rest)
{
    bool enabled = false;
    return switch_read(text_take_while(&rest, is_in_word), &enabled);
}

static bool take_value(const struct option_family *family, void *values,
                       const struct option_declaration *option, struct text *rest,
                       struct options_error *error)
{
    struct text gap = text_take_while(rest, character_is_space);
    if (text_take_character(rest, '=') || text_take_character(rest, ':'))
        gap = text_take_while(rest, character_is_space);
    else if (option_is_switch(option) && !begins_with_switch_value(*rest))
        return option_set(family, values, option, text_of("on"), '\0', error);

    struct text value = {rest->start, rest->start};
    /* In "log= verify" the file name was left out. */
    if (text_length(gap) > 0 && begins_with_option(family, *rest, option))
        return option_set(family, values, option, value, '\0', error);

    char quote = text_first(*rest);
    if (is_quote(quote)) {
        rest->start++;
        if (!take_quoted(rest, quote, &value))
            return refuse(error, "the value of %s has no closing quote; add %c after it", option->key, quote);
        return option_set(family, values, option, value, quote, error);
    }
    bool numeric =
        option->kind == OPTION_SIZE || option->kind == OPTION_COUNT || option->kind == OPTION_DURATION;
    value = numeric ? take_number(rest, option->kind == OPTION_DURATION ? duration_is_unit : size_is_unit)
                    : text_take_while(rest, is_in_word);
    return option_set(family, values, option, value, '\0', error);
}

/* Environment files that no shell reads, such as Docker's, leave the quotes around the list. */
static struct text without_outer_quotes(struct text list)
{
    if (text_length(list) >= 2 && is_quote(*list.start) && list.end[-1] == *list.start)
        return (struct text){list.start + 1, list.end - 1};
    return list;
}

bool option_family_parse(const struct option_family *family, void *values, const char *text,
                         struct options_error *error)
{
    struct text rest = without_outer_quotes(text_trimmed(text_of(text)));
    const struct option_declaration *previous = NULL;
    for (;;) {
        text_take_while(&rest, is_separator);
        if (text_length(rest) == 0)
            return true;
        struct option_name name = option_take_name(family, &rest, is_in_key);
        if (!name.option)
            return refuse_unknown(family, rest, previous, error);
        if (name.implied_value
                ? !option_set(family, values, name.option, text_of(name.implied_value), '\0', error)
                : !take_value(family, values, name.option, &rest, error))
            return false;
        if (name.takes_rotation && !option_take_rotation(values, &rest, error))
            return false;
        previous = name.option;
    }
}

bool options_parse(struct options *options, const char *text, struct options_error *error)
{
    return option_family_parse(COLLECTOR_OPTIONS, options, text, error);
}
