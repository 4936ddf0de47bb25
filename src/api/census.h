/* Censuses on request. Everything needs the collector lock. */
#pragma once

#include <lucidgc/census.h>

/* Runs a cycle for one, on a thread that need not be attached. Finalizers are left for later. */
bool census_take(unsigned flags, const char *reason, lgc_error *error);

/* Writes the last two, and the live sites, to a JFR file in memory, which stays open until the next call.
 * Returns its descriptor, or -1. */
int census_write_snapshot(unsigned flags);
