#include "os/output.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    TEXT_BYTES = 1024
};

static void (*fatal_reporter)(const char *message);

static int write_all(int descriptor, int64_t offset, const char *text, size_t bytes)
{
    while (bytes) {
        long written =
            syscall(offset == OS_AT_END ? SYS_write : SYS_pwrite64, descriptor, text, bytes, offset);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return written < 0 ? errno : EIO;
        text += written;
        offset += offset == OS_AT_END ? 0 : written;
        bytes -= (size_t)written;
    }
    return 0;
}

/* A closed pipe and a file size limit each raise a signal, which is held back and then discarded. */
int os_write(int descriptor, int64_t offset, const void *data, size_t bytes)
{
    sigset_t signals;
    sigset_t previous;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    bool are_blocked = pthread_sigmask(SIG_BLOCK, &signals, &previous) == 0;
    int error = write_all(descriptor, offset, data, bytes);
    if (error == EPIPE || error == EFBIG) {
        /* The other may be pending for the program. */
        sigdelset(&signals, error == EPIPE ? SIGXFSZ : SIGPIPE);
        syscall(SYS_rt_sigtimedwait, &signals, NULL, &(struct timespec){0}, sizeof(uint64_t));
    }
    if (are_blocked)
        pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return error;
}

int os_vprint(int descriptor, const char *format, va_list arguments)
{
    int saved_errno = errno;
    char text[TEXT_BYTES];
    int length = vsnprintf(text, sizeof text, format, arguments);
    int error = length < 0 ? EINVAL : os_write(descriptor, OS_AT_END, text, strlen(text));
    errno = saved_errno;
    return error;
}

int os_print(int descriptor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int error = os_vprint(descriptor, format, arguments);
    va_end(arguments);
    return error;
}

bool os_current_folder(char path[PATH_MAX])
{
    /* For a folder outside the process's root, the kernel gives a text that is no path. */
    errno = ENOENT;
    return syscall(SYS_getcwd, path, PATH_MAX) > 0 && path[0] == '/';
}

void os_set_fatal_reporter(void (*report)(const char *message))
{
    fatal_reporter = report;
}

void os_exit_now(int status)
{
    _exit(status);
}

void os_fatal(const char *format, ...)
{
    char message[TEXT_BYTES / 2] = "lucidgc: ";
    size_t used = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + used, sizeof message - used, format, arguments);
    va_end(arguments);
    if (fatal_reporter)
        fatal_reporter(message);
    else
        os_print(OS_STANDARD_ERROR, "%s\n", message);
    abort();
}

void os_fatal_refusal(const char *call, int error, const char *purpose)
{
    os_fatal("the system refuses %s, which is needed to %s: %s; check the sandbox and the process's limits",
             call, purpose, strerrordesc_np(error));
}
