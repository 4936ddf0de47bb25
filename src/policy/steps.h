/* The steps that policies are composed of. */
#pragma once

#include "policy/cycle.h"

/* Before the pause: all that may call the program or malloc. */
void step_prepare(struct cycle *cycle);

/* Inside it, in this order. If marking is abandoned it leaves no trace, and the other two are skipped. */
void step_mark_roots(struct cycle *cycle);
bool step_mark_heap(struct cycle *cycle);
void step_process_weak(struct cycle *cycle);
void step_begin_sweep(struct cycle *cycle);

/* The parts of step_mark_roots, and the beginning of step_begin_sweep. */
void step_forget_ages(void);
void step_begin_marking(struct cycle *cycle);
void step_push_roots(struct cycle *cycle);
void step_close_spans(struct cycle *cycle);

/* The ends of step_begin_sweep, for policies that sweep in their own way. The first sizes the heap for the
 * survivors of a global cycle. The second notes how the heap has been left, and serves the first claim. */
void step_resize(struct cycle *cycle);
void step_reopen(struct cycle *cycle);

/* After it. */
void step_reclaim(struct cycle *cycle);
