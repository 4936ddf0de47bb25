/* The one declaration of each option. Parsing, the command's flags and its help all follow from it.
 * The tables hold no pointers, so the loader has nothing to relocate and a start without options never
 * touches their pages. */
#pragma once

#include "options/options.h"

enum option_kind {
    OPTION_CHOICE,          /* an enum, whose names are in choice_table */
    OPTION_SIZE,            /* size_t */
    OPTION_DURATION,        /* uint64_t, in nanoseconds */
    OPTION_COUNT,           /* unsigned */
    OPTION_SWITCH,          /* bool */
    OPTION_OPTIONAL_SWITCH, /* enum switch_choice */
    OPTION_FILE,            /* char[PATH_MAX] */
    OPTION_TEXT,            /* likewise */
};

struct option_declaration {
    char key[24];
    enum option_kind kind;
    unsigned offset;  /* of its field in the struct of values */
    unsigned minimum; /* of a size or a count */
    unsigned maximum; /* of a count, or of a size that has one */
    /* After "log" and a space, a reserved key shows that the file name was left out. Any other word is the
     * name, so that a new option cannot change what a list means. */
    bool is_reserved;
    bool is_for_precise_objects;
    bool is_for_recording;
    bool needs_regular_file;
    bool counts_milliseconds; /* if a duration has no unit; others count seconds */
    bool can_be_off;          /* "off" or 0 then makes a number zero, and a text empty */
    char help[58];
};

/* In the next two, `offset` says which option is meant. */

struct choice_declaration {
    unsigned offset;
    char name[12];
    unsigned value;
};

struct spelling_declaration {
    unsigned offset;
    char openj9[40];
    char implied_value[8]; /* empty if the value follows the spelling */
};

/* Each ends with an entry whose first text is empty. */
extern const struct option_declaration option_table[];
extern const struct choice_declaration choice_table[];
extern const struct spelling_declaration spelling_table[];

/* The collector's options, whose values are a struct options, or the HotSpot agent's. */
struct option_family {
    const struct option_declaration *options;
    const struct choice_declaration *choices;
    const struct spelling_declaration *spellings;
};

#define COLLECTOR_OPTIONS (&(const struct option_family){option_table, choice_table, spelling_table})

/* As options_parse. */
bool option_family_parse(const struct option_family *family, void *values, const char *text,
                         struct options_error *error);

static inline bool option_is_free_text(const struct option_declaration *option)
{
    return option->kind == OPTION_FILE || option->kind == OPTION_TEXT;
}

static inline bool option_is_switch(const struct option_declaration *option)
{
    return option->kind == OPTION_SWITCH || option->kind == OPTION_OPTIONAL_SWITCH;
}

/* The value must be one of the option's choices. */
static inline const char *option_choice_name(const struct choice_declaration *choice,
                                             const struct option_declaration *option, unsigned value)
{
    while (choice->offset != option->offset || choice->value != value)
        choice++;
    return choice->name;
}
