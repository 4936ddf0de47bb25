/* Continuations that run on stacks of their own, made with makecontext. */
#pragma once

#include "management/precise/runtime.h"

#include <ucontext.h>

#define STACK_BYTES (128 * KIB)

struct fiber {
    ucontext_t context;
    ucontext_t resumer;
    void *stack; /* unmapped by the release or the finish, so that a later read of it crashes */
    void (*body)(void);
    unsigned releases;
};

/* Keeps a new continuation, and returns its index. */
size_t keep_fiber(void (*body)(void), unsigned flags);

struct fiber *fiber_at(size_t index);

/* Runs it until it yields or its body returns, which finishes it. */
void resume(size_t index);
void yield(void);
