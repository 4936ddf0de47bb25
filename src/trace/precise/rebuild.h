/* The pass over the tenured objects that fills the remembered sets of new candidates. What changes behind it
 * is seen by the barrier or by the trace that promotes it. The world is stopped, and every buffer retired. */
#pragma once

#include "os/compiler.h"

#include <stdbool.h>
#include <stdint.h>

/* Nothing tenured may be freed or moved from here until it has ended. */
void rebuild_begin(void);

/* Does some work even if `end_ns` has passed. True once there is none left. */
bool rebuild_until(uint64_t end_ns);
