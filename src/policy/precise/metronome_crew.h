/* Background threads that mark beside the collecting one, inside a quantum and never between two. */
#pragma once

#include "policy/cycle.h"

/* Before a quantum's pause: starts them in place of the helpers, if there is enough to mark. */
void crew_gather(struct cycle *cycle);

/* In the pause: all mark until the deadline, or until what is left needs a single marker. */
void crew_mark(struct cycle *cycle, uint64_t deadline_ns);
