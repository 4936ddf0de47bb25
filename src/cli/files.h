/* The files that a run's options name. */
#pragma once

#include "options/options.h"

/* Makes their names absolute, because the program may change its directory, or start others elsewhere, before
 * the library opens them. Ends the process with a message if one cannot be written. `inherited` are the
 * options without the flags. */
void files_prepare(struct options *options, const struct options *inherited);

/* The same for one name, which may be empty. `what` is for messages, as in "jfr file". */
void files_prepare_output(char name[PATH_MAX], const char *what, bool may_be_stream);
void files_prepare_folder(char name[PATH_MAX], const char *what);

void files_make_absolute(char name[PATH_MAX], const char *what);
