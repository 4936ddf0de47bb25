/* The arguments of a command that reads one recording. */
#pragma once

#include "cli/words.h"

/* As words_take_flags, and returns the recording's name. */
const char *arguments_parse(const struct command *command, char **arguments, const struct word_flag *flags);
