/* The log: one line for each cycle. docs/debugging.md describes its fields. */
#pragma once

#include "events/events.h"

/* Appends to the file from now on; "-" is standard error. Returns 0 or the error number.
 * Needs the collector lock. */
int log_start(const char *path);

/* Writes a finished cycle's line. Returns 0 or the error number. */
int log_write_cycle(int descriptor, const struct cycle_record *cycle);
