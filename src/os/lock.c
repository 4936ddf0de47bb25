#include "os/lock.h"

#include "os/clock.h"
#include "os/cpu.h"
#include "os/output.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

/* About the cost of sleeping and being woken. */
enum {
    SPINS_BEFORE_SLEEP = 100
};
/* Bounds the delay from a missed wake-up. */
#define FIRST_SLEEP_NS (NS_PER_MS / 2)
/* A waiter sleeps this much longer for each so many that came before it. Otherwise thousands of them, waking
 * only to look, would leave the holder no processor. */
#define LATER_SLEEP_NS (20 * NS_PER_MS)
#define WAITERS_PER_SLEEP 16

void (*_Atomic os_on_stall)(void);

/* A lost wake-up would be a hang. Other errors concern the word, which a woken thread may have freed. */
static void require_futex(long result)
{
    if (UNLIKELY(result < 0) && (errno == ENOSYS || errno == EPERM || errno == EACCES))
        os_fatal_refusal("futex", errno, "let threads wait for each other");
}

bool os_wait(atomic_uint *word, unsigned expected, uint64_t timeout_ns)
{
    int saved_errno = errno;
    struct timespec timeout = {(time_t)(timeout_ns / NS_PER_S), (long)(timeout_ns % NS_PER_S)};
    long result = syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected,
                          timeout_ns == OS_FOREVER ? NULL : &timeout, NULL, 0);
    require_futex(result);
    bool timed_out = result < 0 && errno == ETIMEDOUT;
    errno = saved_errno;
    return !timed_out;
}

void os_wake(atomic_uint *word, int threads)
{
    require_futex(syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, threads, NULL, NULL, 0));
}

static void note_stall(void)
{
    void (*on_stall)(void) = os_on_stall;
    if (on_stall)
        on_stall();
}

void os_await_other_thread(atomic_uint *word, unsigned expected)
{
    if (!os_wait(word, expected, LATER_SLEEP_NS))
        note_stall();
}

bool lock_wait(struct lock *lock)
{
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        cpu_relax();
        if (!atomic_load_explicit(&lock->held, memory_order_relaxed) && lock_try(lock))
            return true;
    }
    /* A release that misses a crowd has missed its first members too, and those soon look again. */
    unsigned crowds = atomic_fetch_add(&lock->waiters, 1) / WAITERS_PER_SLEEP;
    bool has_stalled = (crowds || !os_wait(&lock->held, 1, FIRST_SLEEP_NS)) &&
                       !os_wait(&lock->held, 1, (crowds + 1) * LATER_SLEEP_NS);
    atomic_fetch_sub(&lock->waiters, 1);
    if (has_stalled)
        note_stall();
    return lock_try(lock);
}
