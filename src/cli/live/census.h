/* A census of a running process, which comes as a small recording. */
#pragma once

#include "cli/live/delivery.h"
#include "cli/reading/recording.h"

/* Makes the process collect. Ends the command, with the reason, if it refuses or has not begun in time. */
struct recording *census_take(struct watch *watch, bool counts_references, uint64_t patience_ns);

/* Ends the command if that recording turned out to hold none. */
void census_require_whole(const struct watch *watch, uint64_t census_count);
