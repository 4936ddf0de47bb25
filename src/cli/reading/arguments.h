/* The arguments of a command that reads one recording. */
#pragma once

#include "cli/command.h"

#include <stdbool.h>

struct reading_flag {
    const char *name;    /* NULL ends a list */
    const char *alias;   /* may be NULL */
    const char *example; /* of its value; NULL for a switch */
    const char **value;  /* set if the flag is given; a switch gets its name */
};

/* Flags may stand on either side of the recording's name, which is returned.
 * Ends the process after a mistake, or after printing help. */
const char *arguments_parse(const struct command *command, char **arguments,
                            const struct reading_flag *flags);
