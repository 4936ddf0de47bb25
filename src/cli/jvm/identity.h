/* A JVM listens only to its own user and group. */
#pragma once

#include "cli/live/process.h"

/* Root takes on the process's user and groups, until the second call. Anyone else must have them already, or
 * the command ends with a message. */
void identity_borrow(const struct process *process);
void identity_give_back(void);
