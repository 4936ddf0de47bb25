#include "os/thread.h"

#include "os/compiler.h"
#include "os/loader_lock.h"
#include "os/mappings.h"
#include "os/memory.h"
#include "os/output.h"
#include "os/reader.h"
#include "os/stack_block.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <ucontext.h>
#include <unistd.h>

/* Clients' mark procedures run on helpers, and glibc takes static thread-local data out of it too. */
#define HELPER_STACK_BYTES (1 * MIB)

/* What a function may use below its stack pointer. */
enum {
    RED_ZONE_BYTES = 128
};

extern void *__libc_stack_end; /* NOLINT(bugprone-reserved-identifier) */

pid_t os_process_id(void)
{
    return getpid();
}

pid_t os_thread_id(void)
{
    return gettid();
}

static bool keep_name(char *line, void *name)
{
    (void)snprintf(name, OS_THREAD_NAME_BYTES, "%s", line);
    return false;
}

void os_thread_name(pid_t id, char name[OS_THREAD_NAME_BYTES])
{
    char path[sizeof "/proc/self/task/-2147483648/comm"];
    name[0] = '\0';
    if (id == os_thread_id()) {
        prctl(PR_GET_NAME, name);
        return;
    }
    (void)snprintf(path, sizeof path, "/proc/self/task/%d/comm", id);
    os_read_lines(path, keep_name, name);
}

const char *os_program_name(void)
{
    return program_invocation_short_name;
}

/* Any thread but the first must know its own stack, which holds roots while it is on a fiber. */
static bool find_stack_without_libc(struct os_thread *thread, int error)
{
    uintptr_t low, high;
    if (!os_find_stack_block(&low, &high)) {
        if (thread->id != os_process_id())
            os_fatal_refusal("pthread_getattr_np", error, "find a thread's stack");
        return false;
    }
    thread->stack_low = (const char *)low;
    thread->stack_high = (const char *)high;
    return true;
}

static bool ask_libc_for_stack(struct os_thread *thread)
{
    pthread_attr_t attributes;
    int error = pthread_getattr_np(thread->handle, &attributes);
    if (error)
        return find_stack_without_libc(thread, error);
    void *low;
    size_t bytes;
    pthread_attr_getstack(&attributes, &low, &bytes);
    pthread_attr_destroy(&attributes);
    const char *high = (const char *)low + bytes;
    if (thread->stack_high >= (const char *)low && thread->stack_high <= high)
        return false;
    thread->stack_low = low;
    thread->stack_high = high;
    return true;
}

void os_describe_this_thread(struct os_thread *thread)
{
    *thread = (struct os_thread){pthread_self(), os_thread_id(), __libc_stack_end, __libc_stack_end, true};
    /* For the first thread libc would parse /proc, which is slow and may be missing. */
    if (thread->id == os_process_id() && os_stack_contains(thread, __builtin_frame_address(0)))
        return;
    thread->stack_grows = !ask_libc_for_stack(thread);
}

bool os_stack_contains(struct os_thread *thread, const char *address)
{
    if (address > thread->stack_high)
        return false;
    /* The kernel keeps a gap below a growing stack, so nothing else is joined to it. */
    if (address < thread->stack_low && thread->stack_grows && os_is_mapped(address, thread->stack_low))
        thread->stack_low = address;
    return address >= thread->stack_low;
}

const char *os_stack_lowest(const struct os_thread *thread)
{
    return thread->stack_grows ? os_mapped_start(thread->stack_low) : thread->stack_low;
}

const char *os_alternate_stack_end(void)
{
    stack_t stack;
    if (sigaltstack(NULL, &stack) != 0)
        return OS_UNKNOWN_END;
    return stack.ss_flags & SS_ONSTACK ? (const char *)stack.ss_sp + stack.ss_size : NULL;
}

/* A signal frame describes the alternate stack, and points to the floating-point registers just above it. */
READS_CONSERVATIVELY const char *os_search_alternate_stack_end(const char *pointer, const char *limit)
{
    for (uintptr_t place = round_up((uintptr_t)pointer, sizeof place);
         place + sizeof(ucontext_t) <= (uintptr_t)limit; place += sizeof place) {
        const ucontext_t *context = (const ucontext_t *)place;
        uintptr_t start = (uintptr_t)context->uc_stack.ss_sp;
        uintptr_t end = start + context->uc_stack.ss_size;
        uintptr_t registers = (uintptr_t)context->uc_mcontext.fpregs;
        if (!context->uc_link && start && start <= (uintptr_t)pointer && end <= (uintptr_t)limit &&
            registers > place && registers < place + sizeof *context && registers < end)
            return (const char *)end;
    }
    return NULL;
}

/* The outermost signal frame is the highest, and it describes the stack that it lies on. */
READS_CONSERVATIVELY static const ucontext_t *outermost_context(const char *start, const char *end)
{
    const char *place = (const char *)round_down((uintptr_t)end - sizeof(ucontext_t), sizeof(void *));
    for (; place >= start; place -= sizeof(void *)) {
        const stack_t *stack = &((const ucontext_t *)place)->uc_stack;
        if ((uintptr_t)stack->ss_sp + stack->ss_size == (uintptr_t)end && stack->ss_sp &&
            (const char *)stack->ss_sp <= start)
            return (const ucontext_t *)place;
    }
    return NULL;
}

const char *os_interrupted_stack(const char *start, const char *end)
{
    const ucontext_t *context = outermost_context(start, end);
    if (!context)
        return NULL;
    const char *lowest = (const char *)context->uc_mcontext.gregs[REG_RSP] - RED_ZONE_BYTES;
    /* After an overflow it points into the guard page. */
    for (int tries = 0; tries < 2; tries++) {
        if (os_readable_end(lowest, lowest + 1) > lowest)
            return lowest;
        lowest = (const char *)round_up((uintptr_t)lowest + 1, OS_PAGE_BYTES);
    }
    return NULL;
}

static void never_run(void)
{
}

uintptr_t os_fiber_return_address(void)
{
    static uintptr_t address;
    static uintptr_t stack[16];
    static ucontext_t context;
    if (!address) {
        context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
        makecontext(&context, never_run, 0);
        address = *(uintptr_t *)context.uc_mcontext.gregs[REG_RSP];
    }
    return address;
}

bool os_handle_signal(int signal, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    /* sigfillset would leave out the signal that cancels threads. */
    memset(&action.sa_mask, 0xFF, sizeof action.sa_mask);
    return sigaction(signal, &action, NULL) == 0;
}

static void mask_signals(int how, const sigset_t *set, sigset_t *previous)
{
    int error = pthread_sigmask(how, set, previous);
    if (error)
        os_fatal_refusal("rt_sigprocmask", error, "stop and start threads");
}

void os_unblock_signal(int signal)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    mask_signals(SIG_UNBLOCK, &set, NULL);
}

void os_block_all_signals(sigset_t *previous)
{
    sigset_t all;
    sigfillset(&all);
    mask_signals(SIG_SETMASK, &all, previous);
}

void os_restore_signals(const sigset_t *previous)
{
    mask_signals(SIG_SETMASK, previous, NULL);
}

int os_signal_thread(const struct os_thread *thread, int signal)
{
    return tgkill(getpid(), thread->id, signal) == 0 ? 0 : errno;
}

bool os_start_helper(void *(*body)(void *), void *argument, const char *name)
{
    pthread_attr_t attributes;
    /* A thread in dlopen may hold what starting one needs, while it waits for the list of modules. */
    if (os_loader_lock_is_ours() || pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, HELPER_STACK_BYTES);
    sigset_t previous;
    os_block_all_signals(&previous);
    pthread_t helper;
    int error = pthread_create(&helper, &attributes, body, argument);
    if (error == EINVAL)
        error = pthread_create(&helper, NULL, body, argument);
    os_restore_signals(&previous);
    pthread_attr_destroy(&attributes);
    if (error)
        return false;
    pthread_setname_np(helper, name);
    pthread_detach(helper);
    return true;
}

/* A first thread that has ended is still listed, but has no program. Neither question needs a descriptor. */
bool os_is_last_thread(void)
{
    enum {
        LINKS_WITH_TWO_THREADS = 4
    };
    struct stat status;
    return readlink("/proc/self/exe", (char[1]){0}, 1) < 0 && errno == ENOENT &&
           stat("/proc/self/task", &status) == 0 && status.st_nlink == LINKS_WITH_TWO_THREADS;
}

void os_await_thread_end(pid_t id)
{
    while (os_signal_thread(&(struct os_thread){.id = id}, 0) == 0)
        sched_yield();
}

void os_never_preempt_others(void)
{
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}
