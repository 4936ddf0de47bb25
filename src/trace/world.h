/* Stopping threads: by signal, at a poll, or by their own promise to stay away from the heap. */
#pragma once

#include "trace/mutator.h"

/* Installs the handler for world.stop_signal. */
void world_init(void);

/* Stop and resume every attached thread but the caller, who holds the collector lock. They nest. */
void world_stop(void);
void world_resume(void);

/* Before world_stop, for threads that stop at polls: whether all do so in time. If not, they run on. */
bool world_stops_within(uint64_t patience_ns);

/* Stop and resume one thread, independently of the world. Both need the collector lock.
 * A thread that suspends itself stops at its next mutator_poll, which must follow the unlock. */
void mutator_suspend(struct mutator *mutator);
void mutator_resume(struct mutator *mutator);

/* Drops an earlier thread that had this ID and ended without detaching. Needs the collector lock. */
void world_forget_thread(pid_t id);

void mutator_stop_here(struct mutator *self);

static inline void mutator_poll(struct mutator *self)
{
    if (UNLIKELY(atomic_load_explicit(&self->state, memory_order_relaxed) == MUTATOR_STOP_REQUESTED))
        mutator_stop_here(self);
}

/* Between these two, a request to stop waits. */
static inline void mutator_begin_unstoppable(struct mutator *self)
{
    self->unstoppable = true;
    SIGNAL_FENCE();
}

static inline void mutator_end_unstoppable(struct mutator *self)
{
    SIGNAL_FENCE();
    self->unstoppable = false;
    SIGNAL_FENCE();
    mutator_poll(self);
}

static inline bool mutator_is_blocked(struct mutator *self)
{
    unsigned state = atomic_load_explicit(&self->state, memory_order_relaxed);
    return state == MUTATOR_BLOCKED || state == MUTATOR_BLOCKED_HELD;
}

/* The two halves of mutator_run_blocked. `position` must stay true for as long as the stack is a root. */
void mutator_enter_blocked(struct mutator *self, struct stack_position position);
void mutator_leave_blocked(struct mutator *self);

/* Runs `body`, which must not touch the heap, without being signalled. Its callers stay roots. */
void *mutator_run_blocked(struct mutator *self, void *(*body)(void *), void *argument);

/* Runs `body` as a running thread, even from inside a blocked call. */
void *mutator_run_unblocked(struct mutator *self, void *(*body)(void *), void *argument);

/* Records the caller's own position, for a collection that it is about to run. */
void mutator_set_position(struct mutator *self, const char *stack_pointer);
