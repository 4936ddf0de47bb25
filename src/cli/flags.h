/* The collector's options as command-line flags. */
#pragma once

#include "options/options.h"

/* The flags are the arguments in [first, end). `rest` is what follows them and their "--". */
struct flags {
    char **first;
    char **end;
    char **rest;
    bool wants_help;
    const char *report_path; /* NULL without --report */
};

struct flags flags_split(char **arguments);
/* Ends the process with a message when a flag is wrong. */
void flags_apply(const struct flags *flags, struct options *options);
