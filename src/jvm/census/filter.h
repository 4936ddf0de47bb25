/* The options include and exclude. */
#pragma once

#include <stdbool.h>

/* With the agent's lock. */
bool filter_admits(const char *name);
