/* Preloaded, it makes the kernel seem to be what the variable MOCKED_KERNEL says:
 *
 *   old     it has no userfaultfd
 *   blind   it never finds a written page */
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    ARGUMENTS = 6,
    PAGE_MAP_TYPE = 'f',
    PAGE_MAP_SCAN = 16,
};

static long (*real_syscall)(long number, ...);
static bool is_old, is_blind;

/* Before any thread is stopped, which may hold the loader's lock. */
__attribute__((constructor)) static void prepare(void)
{
    const char *kernel = getenv("MOCKED_KERNEL");
    is_old = kernel && strcmp(kernel, "old") == 0;
    is_blind = kernel && strcmp(kernel, "blind") == 0;
    real_syscall = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
}

__attribute__((visibility("default"))) long syscall(long number, ...)
{
    long words[ARGUMENTS];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < ARGUMENTS; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);
    if (!real_syscall)
        prepare();
    if (is_old && number == SYS_userfaultfd) {
        errno = ENOSYS;
        return -1;
    }
    long result = real_syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
    bool is_scan =
        number == SYS_ioctl && _IOC_TYPE(words[1]) == PAGE_MAP_TYPE && _IOC_NR(words[1]) == PAGE_MAP_SCAN;
    return is_blind && is_scan && result > 0 ? 0 : result;
}
