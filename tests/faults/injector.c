/* Preloaded between the collector and libc, it makes the collector's or the agent's system calls fail, and
 * nobody else's.
 *
 *   FAULT="CALL FIRST LAST ERROR"  which calls fail, counted from 1 over all threads and forked children
 *   FAULT_ALWAYS="CALL ERROR"      another call, which never works
 *   FAULT_TALLY=FILE               gets a `struct tally` for each call
 *   FAULT_IGNORES_HINTS=1          mmap chooses addresses itself, as under an emulator
 *   FAULT_ROOT=FOLDER              is put before the paths in /proc and /sys that are opened */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* clang-format off */
#define SETTING_ERRNO(X) \
    X(access) X(clock_gettime) X(fchmod) X(fchown) X(fcntl) X(flock) X(fstat) X(ftruncate) X(getrlimit) \
    X(getrusage) X(linkat) X(lstat) X(madvise) X(memfd_create) X(mincore) X(mmap) X(mprotect) X(mremap) \
    X(munmap) X(prctl) X(readlink) X(rename) X(sched_getaffinity) X(sched_setscheduler) \
    X(sched_yield) X(sigaction) X(sigaltstack) X(stat) X(sysinfo) X(tgkill) X(unlink) \
    X(mkdir) X(pread) X(process_vm_readv) X(scandir) X(uname) X(waitpid)
#define RETURNING_NULL(X) X(opendir) X(readdir)
#define RETURNING_ERROR(X) \
    X(pthread_create) X(pthread_getattr_np) X(pthread_setname_np) X(pthread_sigmask) X(posix_spawn)
#define BY_NUMBER(X) \
    X(close) X(getcwd) X(ioctl) X(msync) X(openat) X(pread64) X(pwrite64) X(read) X(readlinkat) \
    X(rt_sigprocmask) X(rt_sigtimedwait) X(userfaultfd) X(write)
#define ALL_CALLS(X) \
    SETTING_ERRNO(X) RETURNING_NULL(X) RETURNING_ERROR(X) BY_NUMBER(X) X(futex_wait) X(futex_wake) \
    X(malloc) X(calloc)
/* clang-format on */

#define AS_CONSTANT(name) CALL_##name,
#define AS_TEXT(name) #name,
#define AS_CASE(name)                                                                                        \
    case SYS_##name:                                                                                         \
        return CALL_##name;

enum call {
    ALL_CALLS(AS_CONSTANT) CALL_COUNT
};

static const char *const names[] = {ALL_CALLS(AS_TEXT)};

/* Errors beside the system's. A disk that fills up takes part of one write, and none of the next. */
enum {
    SHORT = -1,
    DISK_FILLS = -2,
};

struct tally {
    char name[32];
    atomic_long calls;
    atomic_long faults;
};

typedef long function(long, long, long, long, long, long, long);

static struct {
    bool is_ready;
    function *real[CALL_COUNT];
    function *real_syscall;
    struct tally *tallies;
    enum call call;
    long first, last, error;
    long lasting_errors[CALL_COUNT];
    bool ignores_hints;
    const char *root;
} injector = {.call = CALL_COUNT};

static enum call read_call(char **text)
{
    const char *name = *text;
    *text = strchrnul(name, ' ');
    for (enum call call = 0; call < CALL_COUNT; call++)
        if (strncmp(name, names[call], (size_t)(*text - name)) == 0 && !names[call][*text - name])
            return call;
    abort();
}

static void read_faults(void)
{
    char *text = getenv("FAULT");
    if (text) {
        injector.call = read_call(&text);
        injector.first = strtol(text, &text, 10);
        injector.last = strtol(text, &text, 10);
        injector.error = strtol(text, &text, 10);
    }
    text = getenv("FAULT_ALWAYS");
    if (text) {
        enum call call = read_call(&text);
        injector.lasting_errors[call] = strtol(text, NULL, 10);
    }
}

static void map_tallies(const char *path)
{
    size_t bytes = CALL_COUNT * sizeof(struct tally);
    int file = path ? open(path, O_RDWR | O_CREAT, 0600) : -1;
    if (path && ftruncate(file, (off_t)bytes) != 0)
        abort();
    injector.tallies =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | (path ? 0 : MAP_ANONYMOUS), file, 0);
    close(file);
    for (enum call call = 0; call < CALL_COUNT; call++)
        stpcpy(injector.tallies[call].name, names[call]);
}

/* Another library's constructor may call first. */
__attribute__((constructor)) static void get_ready(void)
{
    if (injector.is_ready)
        return;
    injector.is_ready = true;
    for (enum call call = 0; call < CALL_close; call++)
        injector.real[call] = (function *)dlsym(RTLD_NEXT, names[call]);
    injector.real_syscall = (function *)dlsym(RTLD_NEXT, "syscall");
    read_faults();
    injector.ignores_hints = getenv("FAULT_IGNORES_HINTS");
    injector.root = getenv("FAULT_ROOT");
    map_tallies(getenv("FAULT_TALLY"));
}

static bool is_collectors(void *caller)
{
    get_ready();
    struct dl_find_object module;
    if (_dl_find_object(caller, &module) != 0)
        return false;
    const char *name = module.dlfo_link_map->l_name;
    return strstr(name, "/libgc.so") || strstr(name, "/liblucidgc");
}

/* The error that this call is to have, or 0. */
static long verdict(enum call call)
{
    long number = ++injector.tallies[call].calls;
    if (call != injector.call || number < injector.first || number > injector.last)
        return injector.lasting_errors[call];
    injector.tallies[call].faults++;
    if (injector.error == DISK_FILLS)
        return number == injector.first ? SHORT : ENOSPC;
    return injector.error;
}

static long fail(long error)
{
    errno = (int)error;
    return -1;
}

static long call_function(enum call call, void *caller, long a, long b, long c, long d, long e, long f)
{
    /* The other clocks are read without the kernel. */
    bool counts = is_collectors(caller) && (call != CALL_clock_gettime || (int)a == CLOCK_THREAD_CPUTIME_ID);
    long error = counts ? verdict(call) : 0;
    if (error && call >= CALL_pthread_create)
        return error;
    if (error)
        return fail(error) + (call >= CALL_opendir);
    if (counts && call == CALL_mmap && injector.ignores_hints && !(d & MAP_FIXED))
        a = 0;
    return injector.real[call](a, b, c, d, e, f, 0);
}

/* All of their arguments and results travel in integer registers, so one signature serves. */
#define AS_WRAPPER(name)                                                                                     \
    long wrap_##name(long a, long b, long c, long d, long e, long f) __asm__(#name);                         \
    long wrap_##name(long a, long b, long c, long d, long e, long f)                                         \
    {                                                                                                        \
        return call_function(CALL_##name, __builtin_return_address(0), a, b, c, d, e, f);                    \
    }

SETTING_ERRNO(AS_WRAPPER)
RETURNING_NULL(AS_WRAPPER)
RETURNING_ERROR(AS_WRAPPER)

void *libc_malloc(size_t bytes) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t item_bytes) __asm__("__libc_calloc");

/* The loader allocates before the injector can get ready, and while it does. */
static bool lacks_memory(enum call call, void *caller)
{
    return injector.tallies && is_collectors(caller) && verdict(call) && fail(ENOMEM);
}

void *wrap_malloc(size_t bytes) __asm__("malloc");
void *wrap_malloc(size_t bytes)
{
    return lacks_memory(CALL_malloc, __builtin_return_address(0)) ? NULL : libc_malloc(bytes);
}

void *wrap_calloc(size_t count, size_t item_bytes) __asm__("calloc");
void *wrap_calloc(size_t count, size_t item_bytes)
{
    return lacks_memory(CALL_calloc, __builtin_return_address(0)) ? NULL : libc_calloc(count, item_bytes);
}

static enum call call_of(long number, long first_argument, long second_argument)
{
    /* Messages must get out. */
    if (number == SYS_write && (int)first_argument == STDERR_FILENO)
        return CALL_COUNT;
    switch (number) {
        BY_NUMBER(AS_CASE)
    case SYS_futex:
        return ((int)second_argument & FUTEX_CMD_MASK) == FUTEX_WAIT ? CALL_futex_wait : CALL_futex_wake;
    default:
        return CALL_COUNT;
    }
}

__attribute__((noinline)) static long open_below_root(const char *path, long flags)
{
    char moved[PATH_MAX];
    (void)snprintf(moved, sizeof moved, "%s%s", injector.root, path);
    return open(moved, (int)flags, 0);
}

static bool is_kernels(const char *path)
{
    return strncmp(path, "/proc/", strlen("/proc/")) == 0 || strncmp(path, "/sys/", strlen("/sys/")) == 0;
}

long wrap_syscall(long number, long a, long b, long c, long d, long e, long f) __asm__("syscall");
long wrap_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    enum call call = is_collectors(__builtin_return_address(0)) ? call_of(number, a, b) : CALL_COUNT;
    long error = call == CALL_COUNT ? 0 : verdict(call);
    /* Linux frees the descriptor whatever it answers. */
    if (error && call == CALL_close)
        close((int)a);
    /* As under a timer whose signal comes more often than any wait ends. */
    if (error == EINTR && call == CALL_futex_wait)
        injector.real_syscall(SYS_nanosleep, (long)&(struct timespec){0, 200000}, 0, 0, 0, 0, 0);
    if (error > 0)
        return fail(error);
    if (call == CALL_openat && injector.root && is_kernels((const char *)b))
        return open_below_root((const char *)b, c);
    return injector.real_syscall(number, a, b, error == SHORT ? (c + 1) / 2 : c, d, e, f);
}
