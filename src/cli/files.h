/* The files that a run's options name. */
#pragma once

#include "options/options.h"

/* Makes their names absolute, because the program may change its directory, or start others elsewhere, before
 * the library opens them. Ends the process with a message if one cannot be written. `inherited` are the
 * options without the flags. */
void files_prepare(struct options *options, const struct options *inherited);
