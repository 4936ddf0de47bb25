/* Threads, their stacks, and the signal that stops them. */
#pragma once

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The numbers that Boehm's clients leave alone. */
enum {
    OS_DEFAULT_STOP_SIGNAL = SIGPWR,
    OS_DEFAULT_RESTART_SIGNAL = SIGXCPU
};

struct os_thread {
    pthread_t handle;
    pid_t id;
    /* The stack that the system gave it. The first thread's grows, so its low end is only the
     * lowest address seen so far. */
    const char *stack_low;
    const char *stack_high;
    bool stack_grows;
};

pid_t os_process_id(void);
pid_t os_thread_id(void);

enum {
    OS_THREAD_NAME_BYTES = 16
};

/* Of a thread of this process; empty if it cannot be had. */
void os_thread_name(pid_t id, char name[OS_THREAD_NAME_BYTES]);
/* As the program was started, without its folder. */
const char *os_program_name(void);

void os_describe_this_thread(struct os_thread *thread);

bool os_stack_contains(struct os_thread *thread, const char *address);
const char *os_stack_lowest(const struct os_thread *thread);

/* The end of the alternate signal stack if the caller is running on it, NULL if it is not, and OS_UNKNOWN_END
 * if the system does not say. */
const char *os_alternate_stack_end(void);
#define OS_UNKNOWN_END ((const char *)1)

/* The first two answers for a stopped thread, from the signal frames between its stack pointer and `limit`.
 */
const char *os_search_alternate_stack_end(const char *pointer, const char *limit);

/* For an alternate signal stack that is in use from `start` on: the lowest readable address that the
 * code which it interrupted may be using on its own stack, or NULL. */
const char *os_interrupted_stack(const char *start, const char *end);

/* The return address that makecontext leaves at the cold end of every stack that it prepares. */
uintptr_t os_fiber_return_address(void);

/* The handler runs with all signals blocked, and must keep errno. */
bool os_handle_signal(int signal, void (*handler)(int));
void os_unblock_signal(int signal);
void os_block_all_signals(sigset_t *previous);
void os_restore_signals(const sigset_t *previous);

/* 0 or the error number, which is ESRCH if the thread no longer exists. */
int os_signal_thread(const struct os_thread *thread, int signal);

/* Starts a detached thread that takes no signals. */
bool os_start_helper(void *(*body)(void *), void *argument, const char *name);

/* The calling thread keeps its share of the processor, but on waking it waits for its turn. */
void os_never_preempt_others(void);

/* Returns once a thread that is about to end has, or at once if that cannot be found out. */
void os_await_thread_end(pid_t id);

/* For a helper: whether all others have ended. False if that cannot be found out. */
bool os_is_last_thread(void);
