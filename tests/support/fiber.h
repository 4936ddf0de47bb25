/* A coroutine on a stack that the test provides. The collector is told nothing. */
#pragma once

#include <stddef.h>
#include <ucontext.h>

#define FIBER_STACK_BYTES ((size_t)256 * 1024)

/* Runs the body on the FIBER_STACK_BYTES at `stack` until it returns. */
void run_on_fiber(void *stack, void (*body)(void));
