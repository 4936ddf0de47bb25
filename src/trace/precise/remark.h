/* The beginning and the end of concurrent marking. The world is stopped, and every buffer retired. */
#pragma once

#include "trace/precise/gray.h"

void marking_begin(bool clears_soft);

/* From here on, what has been allocated is no longer new, and what has waited is ready. */
void marking_enter_pause(void);

/* Before the last trace: takes the last cards, and turns the barrier back. If marking has run out of memory,
 * it clears all marks, and the trace has everything to do. */
void marking_end(void);

/* Instead of that: clears all marks. */
void marking_abandon(void);

/* After the roots of that trace: gives it what is left. Nothing, unless marking has just ended. */
void marking_hand_over(struct tracer *leader);
