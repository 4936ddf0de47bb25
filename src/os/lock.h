/* Waiting and locking. Nothing here allocates, changes errno or is a cancellation point. */
#pragma once

#include "os/compiler.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/single_threaded.h>

#define OS_FOREVER UINT64_MAX

/* Sleeps while *word is `expected`. May return early; false means that the time ran out. */
bool os_wait(atomic_uint *word, unsigned expected, uint64_t timeout_ns);
void os_wake(atomic_uint *word, int threads);

static inline void os_sleep(uint64_t ns)
{
    static atomic_uint never_changed;
    os_wait(&never_changed, 0, ns);
}

static inline bool os_is_single_threaded(void)
{
    return __libc_single_threaded;
}

/* Called, if it is set, by a thread that has waited for some milliseconds in the next function, or for a
 * lock. */
INTERNAL void (*_Atomic os_on_stall)(void);

/* As os_wait, for a change that another thread of this process must make. */
void os_await_other_thread(atomic_uint *word, unsigned expected);

/* A mutex that costs one atomic operation: release is a plain store. That store can miss a waiter
 * who arrives in the same instant, so a waiter's first sleep is short. All zero is unlocked. */
struct lock {
    atomic_uint held;
    atomic_uint waiters;
};

static inline bool lock_try(struct lock *lock)
{
    return !atomic_exchange_explicit(&lock->held, 1, memory_order_acquire);
}

/* Waits some milliseconds at most, or longer among many waiters, and says whether it got the lock. */
bool lock_wait(struct lock *lock);

static inline void lock_acquire(struct lock *lock)
{
    if (UNLIKELY(!lock_try(lock)))
        while (!lock_wait(lock))
            continue;
}

static inline void lock_release(struct lock *lock)
{
    atomic_store_explicit(&lock->held, 0, memory_order_release);
    if (UNLIKELY(atomic_load_explicit(&lock->waiters, memory_order_relaxed)))
        os_wake(&lock->held, 1);
}

/* After fork, for a lock that the forking thread holds: the waiters are gone. */
static inline void lock_forget_waiters(struct lock *lock)
{
    atomic_store(&lock->waiters, 0);
}
