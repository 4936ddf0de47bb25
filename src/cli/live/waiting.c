#include "cli/live/waiting.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

uint64_t unix_now_ns(void)
{
    return os_read_clock_ns(CLOCK_REALTIME);
}

static struct timespec timespec_of(uint64_t duration_ns)
{
    return (struct timespec){(time_t)(duration_ns / NS_PER_S), (long)(duration_ns % NS_PER_S)};
}

void sleep_for(uint64_t duration_ns)
{
    struct timespec duration = timespec_of(duration_ns);
    nanosleep(&duration, NULL);
}

void sleep_while_equal(atomic_uint *word, unsigned value, uint64_t most_ns)
{
    struct timespec most = timespec_of(most_ns);
    syscall(SYS_futex, word, FUTEX_WAIT, value, &most, NULL, 0);
}

void wake_sleepers(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}
