/* A thread that uses precise objects. Only it touches this, or the collector while it is stopped. */
#pragma once

#include "heap/precise/bump.h"
#include "trace/mutator.h"

#include <lucidgc/continuations.h>
#include <lucidgc/roots.h>

enum {
    MOST_LOGGED = 128
};

struct precise_thread {
    struct mutator mutator;
    /* While the inline path is open, its cursor stands for that of the main bump. */
    struct bumper bumper;
    struct bumper tenured_bumper; /* for when a nursery has no room at all */
    size_t buffer_bytes;          /* of its next buffer */
    size_t bytes_at_last_stress;
    size_t bytes_at_last_attention; /* to a concurrent cycle */
    size_t dirtied_cards;           /* since its marker's last pause */
    size_t reported_bytes;          /* how much of its own allocation the heap's count has */
    /* The object that it is trying to get; no bytes if there is none. And a root for it, once it has. */
    lgc_type wanted_type;
    size_t wanted_bytes;
    void *newborn;

    bool is_conservative;
    unsigned critical_depth;
    const struct stack_position *blocking_call; /* where its innermost one began */

    /* A root: the continuation that it is running. Its own stack's state is then put aside. */
    struct continuation *running;
    struct continuation *host; /* and another: the one whose machine stack it is on */
    lgc_frame *own_frames;
    const char *own_stack_pointer;
    const lgc_continuation_info *unborn; /* the continuation that it is making */

    /* What the snapshot's barrier has yet to hand in. */
    size_t logged_count;
    uintptr_t logged[MOST_LOGGED];
};

/* Every store goes to the library. */
INTERNAL bool barrier_sees_all;

/* Where small objects are born. Fixed at start-up. */
INTERNAL struct source *birth_source;

static inline struct precise_thread *precise_self(void)
{
    return (struct precise_thread *)current_mutator;
}

static inline struct precise_thread *thread_of(lgc_thread *inlined)
{
    return (struct precise_thread *)((char *)inlined - offsetof(struct mutator, inlined));
}

#define FOR_EACH_THREAD(each)                                                                                \
    for (struct precise_thread * (each) = (struct precise_thread *)world.mutators; (each);                   \
         (each) = (struct precise_thread *)(each)->mutator.next)

/* Counts what the inline path has allocated, and has it fail from now on. */
static inline void thread_close_inline_path(struct precise_thread *thread)
{
    struct mutator *mutator = &thread->mutator;
    if (!mutator->inlined.cursor)
        return;
    ptrdiff_t bytes = mutator->inlined.cursor - mutator->counted_cursor;
    mutator->allocator.own_bytes += (size_t)bytes;
    mutator->unsampled_bytes += bytes;
    thread->bumper.main.cursor = mutator->inlined.cursor;
    mutator->inlined.cursor = mutator->inlined.limit = mutator->counted_cursor = NULL;
}

/* Lets it allocate from the main bump, up to `most_bytes`. */
static inline void thread_open_inline_path(struct precise_thread *thread, size_t most_bytes)
{
    const struct bump *main = &thread->bumper.main;
    thread->mutator.inlined.cursor = thread->mutator.counted_cursor = main->cursor;
    /* An empty bump is NULL, to which C does not even let one add zero. */
    thread->mutator.inlined.limit =
        (char *)((uintptr_t)main->cursor + min_size((size_t)(main->end - main->cursor), most_bytes));
}

/* Sets the mask and the quiet card of its inline barrier, by the rules of the moment. */
void thread_set_barrier(struct precise_thread *thread);

void thread_report_allocation(struct precise_thread *thread);

/* Gives up its buffers. */
void thread_retire_buffers(struct precise_thread *thread);

/* The same for every thread, with the world stopped. */
void threads_retire_buffers(void);

/* It may be wrong unless the world is stopped. Needs the collector lock. */
bool threads_forbid_moving(void);

void frames_visit(lgc_frame *frames, lgc_visitor *visitor);
