/* The machine's side of a fiber. */
#pragma once

#include "support/fiber.h"

/* Makes a context that calls the body on the FIBER_STACK_BYTES at `stack`. glibc passes whole words. */
static inline void fiber_prepare(ucontext_t *context, void *stack, void (*body)(void *data), void *data)
{
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = FIBER_STACK_BYTES};
    makecontext(context, (void (*)(void))body, 1, data);
}
