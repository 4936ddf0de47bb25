#pragma once

#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

#define NS_PER_US UINT64_C(1000)
#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)

static inline uint64_t os_read_clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

/* Monotonic time. */
static inline uint64_t os_now_ns(void)
{
    return os_read_clock_ns(CLOCK_MONOTONIC);
}

/* The calling thread's CPU time. It costs a system call, and is 0 where that is refused. */
static inline uint64_t os_thread_cpu_ns(void)
{
    return os_read_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

/* The part of that which was spent in the kernel, as far as the kernel's sampling shows. */
static inline uint64_t os_thread_system_ns(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return (uint64_t)usage.ru_stime.tv_sec * NS_PER_S + (uint64_t)usage.ru_stime.tv_usec * 1000;
}
