/* Leak finding, and the reports about single objects. */
#pragma once

#include <stddef.h>

/* Follows GC_find_leak. Needs the collector lock. */
void leaks_refresh(void);

/* Prints one line. `file` may be NULL. */
void leaks_report(const char *what, const void *object, size_t bytes, const char *file, int line);

/* At the end of a cycle. */
void leaks_finish_report(void);
