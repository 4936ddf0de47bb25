/* The variables through which the command speaks to the loader and the library.
 * Each function ends the process with a message when it fails. */
#pragma once

#include "options/options.h"

void environment_read_options(struct options *options);
void environment_write_options(const struct options *options);
/* Puts the folder at the front of LD_LIBRARY_PATH. */
void environment_prefer_folder(const char *folder);
