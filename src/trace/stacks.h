/* The roots in threads: registers, stacks and thread-local variables. */
#pragma once

#include "trace/marker.h"

/* The world is stopped, and every thread's position is set, the caller's too. */
void stacks_scan(struct marker *marker);
