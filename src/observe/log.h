/* The log: one line for each cycle. docs/debugging.md describes its fields. */
#pragma once

#include "events/events.h"

/* Appends to the file from now on; "-" is standard error. Returns 0, or the error number
 * and changes nothing. This and the next need the collector lock. */
int log_start(const char *path);

/* Writes no more, until it is started again. */
void log_stop(void);

/* Writes a finished cycle's line. Returns 0 or the error number. */
int log_write_cycle(int descriptor, const struct cycle_record *cycle);
