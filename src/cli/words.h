/* A subcommand's arguments, in which flags may stand anywhere among the other words. */
#pragma once

#include "cli/command.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct word_flag {
    const char *name;    /* with its dashes; NULL ends a list */
    const char *example; /* of a value; NULL if the flag takes none */
    const char **value;  /* set if the flag is given: to its value, or else to its name */
    const char *alias;   /* may be NULL */
};

/* Takes the flags out of `arguments`, which then holds the other words and a NULL, and returns their number.
 * Ends the process on a mistake, or after answering --help. */
size_t words_take_flags(const struct command *command, char **arguments, const struct word_flag *flags);

/* Ends the process if `word` is not NULL. */
void words_refuse_extra(const struct command *command, const char *word);

/* The value of a flag, or `usual_ns` if that is NULL. Ends the process unless it is a duration. */
uint64_t words_duration_ns(const char *flag, const char *value, uint64_t usual_ns);
