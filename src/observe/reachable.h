/* Looking at all that the roots reach, without a cycle, under any policy. It needs the collector lock. */
#pragma once

#include "trace/graph_survey.h"

/* Stops the world, takes the survey, runs `body` and ends both. The survey is all zeros, in memory that is no
 * root. Returns 0, ENOMEM, EBUSY during a cycle, or ETIMEDOUT if at exit a thread does not stop. */
int reachable_inspect(struct survey *survey, bool may_be_exiting, void (*body)(struct survey *survey));
