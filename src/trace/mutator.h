/* The threads that use the heap, and the lock under which it is collected. */
#pragma once

#include "heap/allocator.h"
#include "os/thread.h"

#include <lucidgc/threads.h>

enum mutator_state {
    MUTATOR_RUNNING,
    MUTATOR_STOP_REQUESTED,
    MUTATOR_STOPPED,
    MUTATOR_BLOCKED,      /* has promised not to touch the heap, so it need not be stopped */
    MUTATOR_BLOCKED_HELD, /* and may not leave that state for now */
    MUTATOR_GONE,         /* ended without detaching */
};

/* Where a thread that is not running has its registers and its innermost frame. */
struct stack_position {
    const char *pointer;
    const char *alternate_end; /* set if that is on its alternate signal stack, or OS_UNKNOWN_END */
};

struct mutator {
    struct allocator allocator;
    /* What the inline paths for precise objects use. They have bumped from `counted_cursor` on. */
    lgc_thread inlined;
    char *counted_cursor;
    ptrdiff_t unsampled_bytes;
    atomic_uint state;
    volatile bool unstoppable;
    /* The thread's own, for policy/sampler.h. */
    bool owes_sample;
    unsigned sampler_epoch;
    size_t sampler_mean_bytes;
    size_t next_sample_bytes; /* of precise objects, by allocator.own_bytes */
    uint64_t random_state;
    struct stack_position position; /* written by the thread before it leaves the running state */
    void *fake_stack;               /* likewise; see os/fake_stack.h */

    /* The rest is guarded by the collector lock. */
    bool suspended;  /* by the program; it stays stopped when the world resumes */
    bool registered; /* the program asked for it to be attached */
    /* Where the program keeps the cold end of the stack that it says the thread is on. */
    char **announced_stack_end;
    char *stack_end;
    size_t bytes_at_last_cycle;
    uint64_t serial; /* unlike the system's ID, never used again */
    struct os_thread thread;
    struct mutator *next, *previous;
};

struct world {
    struct lock lock; /* the collector lock */
    struct mutator *mutators;
    bool cooperative; /* threads stop only where they poll, and the signal is 0 */
    int stop_signal;
    unsigned stop_depth;
    uint64_t stop_count;
    bool is_exiting; /* the program may have freed what it has registered as roots */
    /* For a door whose threads have more state, which follows the struct mutator. */
    size_t mutator_bytes;
    void (*abandon_stacks)(struct mutator *mutator); /* before it waits to be detached */
    void (*retire)(struct mutator *mutator);
    atomic_uint resumptions;
};

INTERNAL struct world world;
INTERNAL THREAD_LOCAL struct mutator *current_mutator;
INTERNAL THREAD_LOCAL unsigned collector_lock_depth;

#define FOR_EACH_MUTATOR(each) for (struct mutator * (each) = world.mutators; (each); (each) = (each)->next)

/* Waits briefly for the collector lock, and says whether it got it. */
bool collector_lock_wait(void);

/* Excludes collections, and guards roots, weak tables, the list of threads and all settings.
 * It nests, so a callback may use the interface that called it. */
ALWAYS_INLINE void collector_lock(void)
{
    if (!collector_lock_depth && UNLIKELY(!lock_try(&world.lock)))
        while (!collector_lock_wait())
            continue;
    collector_lock_depth++;
}

/* The same, but gives up after one brief wait. */
static inline bool collector_lock_briefly(void)
{
    if (!collector_lock_depth && !lock_try(&world.lock) && !collector_lock_wait())
        return false;
    collector_lock_depth++;
    return true;
}

/* For a thread that does not hold it. */
static inline bool collector_lock_if_free(void)
{
    bool is_free = lock_try(&world.lock);
    collector_lock_depth += is_free;
    return is_free;
}

ALWAYS_INLINE void collector_unlock(void)
{
    if (!--collector_lock_depth)
        lock_release(&world.lock);
}

/* The thread is the caller, or stopped. */
static inline size_t mutator_allocated_bytes(const struct mutator *mutator)
{
    return allocator_own_bytes(&mutator->allocator) +
           (size_t)(mutator->inlined.cursor - mutator->counted_cursor);
}

void mutators_init(void);

/* Attaches the calling thread until it ends or detaches. NULL if there is no memory for that. */
struct mutator *mutator_attach(void);
void mutator_detach(void);

/* Forgets a thread that no longer exists. Needs the collector lock. */
void mutator_discard(struct mutator *mutator);

/* Around fork, with the collector lock held. The child keeps only the forking thread. */
void mutators_before_fork(void);
void mutators_after_fork(bool in_child);
