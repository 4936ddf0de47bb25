/* The pass over the tenured objects that fills the remembered sets of new candidates. What changes behind it
 * is seen by the barrier or by the trace that promotes it. The world is stopped, and every buffer retired. */
#pragma once

#include <stdbool.h>

/* Nothing tenured may be freed or moved from here until it has ended. */
void rebuild_begin(void);

/* Takes some tens of microseconds. False if there was nothing left to do. */
bool rebuild_step(void);
