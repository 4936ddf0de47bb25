/* Continuations: fibers and coroutines. A continuation is an object that owns a stack. The stack is a root
 * while it runs. While it is suspended, it keeps objects alive only if the continuation is reachable. */
#ifndef LUCIDGC_CONTINUATIONS_H
#define LUCIDGC_CONTINUATIONS_H

#include "types.h"

/* The frames that are pushed while a continuation runs belong to it. While it is suspended, even by a switch
 * without a jump, a store to their slots or to its conservative stack needs lgc_will_change on it.
 * One without a machine stack keeps alive the one on whose stack it last ran. Everything here is optional. */
typedef struct lgc_continuation_info {
    /* The machine stack that it runs on. */
    void *stack;
    size_t stack_bytes;
    /* LGC_CONSERVATIVE_STACK, which needs `stack`, or 0. */
    unsigned flags;
    /* Visits values that are in no frame, such as an interpreter's stack. Its subject is `data`. They take
     * plain stores while the continuation runs, and otherwise need lgc_will_change on it. */
    lgc_trace trace;
    /* Frees the stack of a continuation that has died unfinished, if the option `continuations` had it
     * tracked by then. It runs after a collection, under the rules for hooks. */
    void (*release)(void *data);
    void *data;
} lgc_continuation_info;

typedef enum lgc_continuation_state {
    LGC_CONTINUATION_CREATED = 0,
    LGC_CONTINUATION_RUNNING = 1,
    LGC_CONTINUATION_SUSPENDED = 2,
    LGC_CONTINUATION_FINISHED = 3,
} lgc_continuation_state;

/* A new object, or NULL if memory has run out. A safepoint. */
LGC_API void *lgc_continuation_new(lgc_thread *thread, const lgc_continuation_info *info, size_t info_bytes);

/* Suspends whatever the thread is running, and starts or resumes `continuation`, or the thread's own stack
 * if that is NULL. `jump` changes the machine's stack, with swapcontext or the like, and reaches no
 * safepoint before it has; it is NULL for continuations that have no machine stack.
 *
 * Returns once something has switched back, with the thread that did, which may be another one.
 * A safepoint if there is a `jump`. */
LGC_API lgc_thread *lgc_continuation_switch(lgc_thread *thread, void *continuation, void (*jump)(void *data),
                                            void *data);

/* Says that it will not be resumed. If the calling thread is running it, that holds from the next switch.
 * The collector then never reads or releases its stack, which the runtime may free or use again.
 * So first finish every other continuation that has frames on that stack, even if it is unreachable. */
LGC_API void lgc_continuation_finish(lgc_thread *thread, void *continuation);

/* What the thread is running; NULL on its own stack. */
LGC_API void *lgc_continuation_current(lgc_thread *thread);

LGC_API lgc_continuation_state lgc_continuation_state_of(lgc_thread *thread, const void *continuation);
LGC_API void *lgc_continuation_data(lgc_thread *thread, const void *continuation);

#endif
