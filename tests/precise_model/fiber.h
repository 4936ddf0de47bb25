/* Running on a continuation's machine stack, while the stacks beneath it stay roots. */
#pragma once

#include <lucidgc/lucidgc.h>

/* Runs the body to its end, or on the present stack if memory has run out. A safepoint. */
void run_on_fiber(lgc_thread *thread, unsigned flags, void (*body)(void *data), void *data);
