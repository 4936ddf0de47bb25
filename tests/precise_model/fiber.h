/* Running on a continuation's machine stack, while the stacks beneath it stay roots. */
#pragma once

#include "shapes.h"

/* Runs the body to its end, or on the present stack if memory has run out. A safepoint. */
void run_on_fiber(lgc_thread *thread, unsigned flags, void (*body)(void *data), void *data);

/* A suspended continuation whose data is a struct outside with so many values, on its conservative stack. It
 * is never resumed. NULL if memory has run out. A safepoint. */
void *park_fiber(lgc_thread *thread, size_t count);
