/* A family of options as command-line flags. */
#pragma once

#include "options/table.h"

struct flag_rules {
    const struct option_family *family;
    const char *command;
    const char *own_flag; /* the command's own, which takes a value and is no option */
    const char *own_flag_advice;
    bool may_lack_program; /* so a switch's value needs no "--" after it */
};

/* The flags are the arguments in [first, end). `rest` is what follows them and their "--". */
struct flags {
    const struct flag_rules *rules;
    char **first;
    char **end;
    char **rest;
    bool wants_help;
    const char *own_value; /* NULL without the command's own flag */
};

struct flag {
    const char *word;
    const struct option_declaration *option; /* NULL when unknown */
    const char *value;
    bool takes_rotation;
    bool is_own;
    char **next;
};

struct flags flags_split(const struct flag_rules *rules, char **arguments);

/* Both end the process with a message when a flag is wrong. */

/* Moves on to the next option, or to the first if `flag` is all zero. False at the end. */
bool flags_next(const struct flags *flags, struct flag *flag);
void flags_apply_to_collector(const struct flags *flags, struct options *options);
