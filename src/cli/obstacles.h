/* The reasons for which a program would start without our library although LD_LIBRARY_PATH names it. */
#pragma once

#include "cli/library.h"

/* Says on standard error why the program, or a script's interpreter, cannot use the library, if so. */
void obstacles_report(const char *path, const struct library *library);
