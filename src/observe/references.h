/* How many references lead from each type to each other. Everything needs the collector lock. */
#pragma once

#include "events/events.h"

/* In the pause of a global cycle, on EVENT_MARKED. False if memory has run out. */
bool references_count(uint64_t census_id);

struct survey;

/* The same without a cycle, as the last thing in a body of reachable_inspect. */
bool references_count_surveyed(uint64_t census_id, const struct survey *survey);

/* Of the last count that succeeded, the most first. */
struct references_record references_last(void);
