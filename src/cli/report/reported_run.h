/* lucidgc run --report: runs the program as a child, and writes the page when it has ended. */
#pragma once

#include "options/options.h"

/* Names temporary files where the options have none, and returns in a child, which is to become the program.
 * The process that called ends as that child does. */
void reported_run_begin(const char *page_path, struct options *options);
