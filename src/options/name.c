#include "options/name.h"

#include "options/refusal.h"

#include <string.h>

enum {
    /* Two swapped letters count as two. */
    MOST_SLIPS = 2,
    /* Anything shorter is a part of many keys, and within two slips of others. */
    SHORTEST_TELLING_KEY = 4,
};

static const struct option_declaration *option_at(const struct option_family *family, unsigned offset)
{
    const struct option_declaration *option = family->options;
    while (option->offset != offset)
        option++;
    return option;
}

bool option_take_group_prefix(struct text *text)
{
    return text_take_name(text, "-Xgc:") || text_take_name(text, "-Xtgc:");
}

static bool take_spelling(struct text *text, const struct spelling_declaration *spelling,
                          bool (*is_in_key)(char))
{
    struct text rest = *text;
    struct text member = text_of(spelling->openj9);
    if (!text_take_name(&rest, spelling->openj9) &&
        !(option_take_group_prefix(&member) && text_take_name(&rest, member.start)))
        return false;
    /* "-Xloaminimum" is not "-Xloa", and "-Xloa=off" must not turn anything on. */
    if (spelling->implied_value[0] && text_length(rest) > 0 &&
        (is_in_key(*rest.start) || *rest.start == '=' || *rest.start == ':'))
        return false;
    *text = rest;
    return true;
}

static struct text without_dashes(struct text text)
{
    text_take_character(&text, '-');
    text_take_character(&text, '-');
    return text;
}

struct option_name option_take_name(const struct option_family *family, struct text *text,
                                    bool (*is_in_key)(char))
{
    struct text after_key = without_dashes(*text);
    struct text key = text_take_while(&after_key, is_in_key);
    for (const struct option_declaration *option = family->options; option->key[0]; option++)
        if (text_is_name(key, option->key)) {
            *text = after_key;
            return (struct option_name){.option = option};
        }
    for (const struct spelling_declaration *spelling = family->spellings; spelling->openj9[0]; spelling++)
        if (take_spelling(text, spelling, is_in_key))
            return (struct option_name){option_at(family, spelling->offset),
                                        spelling->implied_value[0] ? spelling->implied_value : NULL,
                                        spelling->offset == offsetof(struct options, verbose_gc_path)};
    return (struct option_name){0};
}

/* Whether adding, dropping or changing at most `slips` characters makes the one the other. */
static bool is_within(struct text word, const char *key, unsigned slips)
{
    while (*key && text_take_name(&word, (const char[]){*key, '\0'}))
        key++;
    if (!*key || text_length(word) == 0)
        return strlen(key) + text_length(word) <= slips;
    struct text tail = {word.start + 1, word.end};
    return slips > 0 && (is_within(tail, key + 1, slips - 1) || is_within(tail, key, slips - 1) ||
                         is_within(word, key + 1, slips - 1));
}

static bool is_part_of(struct text word, const char *key)
{
    for (size_t length = text_length(word); strlen(key) >= length; key++) {
        char part[sizeof option_table->key] = {0};
        memcpy(part, key, length);
        if (text_is_name(word, part))
            return true;
    }
    return false;
}

static bool suggest_within(const struct option_family *family, struct text word, unsigned slips,
                           struct options_error *error)
{
    bool found = false;
    for (const struct option_declaration *option = family->options; option->key[0]; option++)
        if (is_within(word, option->key, slips) || is_part_of(word, option->key)) {
            refuse_further(error, "%s%s", found ? " or " : "try ", option->key);
            found = true;
        }
    return found;
}

bool option_suggest_keys(const struct option_family *family, struct text key, struct options_error *error)
{
    key = without_dashes(key);
    if (text_length(key) >= SHORTEST_TELLING_KEY)
        for (unsigned slips = 1; slips <= MOST_SLIPS; slips++)
            if (suggest_within(family, key, slips, error))
                return false;
    for (const struct option_declaration *option = family->options; option->is_reserved; option++)
        refuse_further(error, "%s%s", option == family->options ? "choose from " : ", ", option->key);
    return refuse_further(error, " and the others in \"man lucidgc\"");
}
