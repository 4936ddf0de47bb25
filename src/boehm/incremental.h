#pragma once

#include <stdbool.h>

/* Whether the program or its environment has asked for incremental collection before the start. */
bool incremental_is_wanted(void);

/* Starts a cycle if the budget is spent, or takes the open one on. Runs no finalizers. */
void incremental_collect_if_due_quietly(void);
