/* Continuations, as a trace sees them. */
#pragma once

#include "trace/precise/thread.h"
#include "trace/precise/tracer.h"

struct continuation {
    uint64_t header;
    lgc_continuation_state state;
    bool is_finishing; /* it is finished once it stops running */
    lgc_continuation_info info;
    /* While it is suspended. */
    lgc_frame *frames;
    const char *stack_pointer;
    struct continuation *host; /* the one whose stack it was on: itself, unless it has none */
    struct continuation_watch *watch;
};

static inline bool continuation_is_conservative(const struct continuation *continuation)
{
    return continuation && (continuation->info.flags & LGC_CONSERVATIVE_STACK);
}

static inline bool continuation_stack_contains(const struct continuation *continuation, const char *address)
{
    return (uintptr_t)address - (uintptr_t)continuation->info.stack < continuation->info.stack_bytes;
}

/* The trace callback of their type. */
void continuation_trace(lgc_visitor *visitor, void *object);

/* For running threads. */

/* Has traces look out for it, which one that is conservative or may be released needs. False without memory.
 */
bool continuation_watch(struct continuation *continuation);

/* From now on it is released if it dies. It is watched, unless it has nothing to release. */
void continuation_track(struct continuation *continuation);

void continuation_finish(struct continuation *continuation);

/* Whether so many stacks are waiting for their owners to be found dead that it is time to look. */
bool continuations_want_cycle(void);

/* For the collecting thread. */

/* Before anything is copied: holds in place what suspended conservative stacks point to, without reaching it.
 * Returns the work, as bytes to scan. */
size_t continuations_hold_targets(struct tracer *leader);

/* After a trace: sets aside those that it has not reached. */
void continuations_find_dead(void);

/* The same, a few in each pause. False once it is done. */
void continuations_begin_judging(void);
bool continuations_judge_slice(void);

/* With the world running: releases them, and returns how many. */
size_t continuations_release_dead(void);
