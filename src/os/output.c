#include "os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    TEXT_BYTES = 1024
};
/* Above the numbers that programs and shells pick, and below the usual limit of 1024. */
enum {
    LOWEST_LOG_DESCRIPTOR = 900
};

static void (*fatal_reporter)(const char *message);

static int write_all(int descriptor, const char *text, size_t bytes)
{
    while (bytes) {
        long written = syscall(SYS_write, descriptor, text, bytes);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return written < 0 ? errno : EIO;
        text += written;
        bytes -= (size_t)written;
    }
    return 0;
}

/* A closed pipe and a file size limit each raise a signal, which is held back and then discarded. */
static int write_quietly(int descriptor, const char *text, size_t bytes)
{
    sigset_t signals;
    sigset_t previous;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &previous);
    int error = write_all(descriptor, text, bytes);
    if (error == EPIPE || error == EFBIG)
        syscall(SYS_rt_sigtimedwait, &signals, NULL, &(struct timespec){0}, sizeof(uint64_t));
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return error;
}

int os_vprint(int descriptor, const char *format, va_list arguments)
{
    int saved_errno = errno;
    char text[TEXT_BYTES];
    int length = vsnprintf(text, sizeof text, format, arguments);
    int error = length < 0 ? EINVAL : write_quietly(descriptor, text, strlen(text));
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

static int open_for_appending(struct os_log_file *file)
{
    file->descriptor = -1;
    int opened = (int)syscall(SYS_openat, AT_FDCWD, file->path,
                              O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    if (opened < 0)
        return errno;
    file->descriptor = fcntl(opened, F_DUPFD_CLOEXEC, LOWEST_LOG_DESCRIPTOR);
    if (file->descriptor < 0)
        file->descriptor = opened;
    else
        syscall(SYS_close, opened);
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return errno;
    file->device = status.st_dev;
    file->inode = status.st_ino;
    return 0;
}

int os_log_file_open(struct os_log_file *file, const char *path)
{
    /* Absolute, so that reopening finds the same file after a chdir. */
    size_t used = 0;
    if (path[0] != '/' && getcwd(file->path, sizeof file->path - 1)) {
        used = strlen(file->path);
        file->path[used++] = '/';
    }
    if (strlen(path) >= sizeof file->path - used)
        return ENAMETOOLONG;
    memcpy(file->path + used, path, strlen(path) + 1);
    return open_for_appending(file);
}

static bool is_still_open(const struct os_log_file *file)
{
    struct stat status;
    return fstat(file->descriptor, &status) == 0 && status.st_dev == file->device &&
           status.st_ino == file->inode;
}

int os_log_file_descriptor(struct os_log_file *file)
{
    if (!is_still_open(file))
        open_for_appending(file);
    return file->descriptor;
}

void os_log_file_close(struct os_log_file *file)
{
    if (is_still_open(file))
        syscall(SYS_close, file->descriptor);
    file->descriptor = -1;
}

void os_set_fatal_reporter(void (*report)(const char *message))
{
    fatal_reporter = report;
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
