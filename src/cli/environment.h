/* The variables through which the command speaks to the loader and the library.
 * Each function ends the process with a message when it fails. */
#pragma once

#include "options/options.h"

#include <stdio.h>

void environment_set(const char *name, const char *value);
/* Writes one value of a list of options, in quotes if it needs them. */
void environment_write_value(FILE *list, const char *value);

void environment_read_options(struct options *options);
void environment_write_options(const struct options *options);
/* Tells the library that the processes from here on are a run of their own, unless `may_join` the one that
 * this command is a part of. */
void environment_begin_run(bool may_join);
/* Puts the folder at the front of LD_LIBRARY_PATH. */
void environment_prefer_folder(const char *folder);
