#include "os/descriptor.h"

#include "os/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    /* Above the numbers that programs and shells pick, and below the usual limit of 1024. */
    HIGH_NUMBER = 900,
    /* Within the kernel's first table. Once there are threads, replacing that takes milliseconds. */
    MODEST_NUMBER = 48,
};

static int close_and_fail(int number)
{
    int error = errno;
    syscall(SYS_close, number);
    return error;
}

/* The new number, or -1. */
static int move_up(int opened)
{
    const int numbers[] = {os_is_single_threaded() ? HIGH_NUMBER : MODEST_NUMBER, MODEST_NUMBER,
                           STDERR_FILENO + 1};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        if (opened >= numbers[i])
            return opened;
        int moved = fcntl(opened, F_DUPFD_CLOEXEC, numbers[i]);
        if (moved >= 0) {
            syscall(SYS_close, opened);
            return moved;
        }
    }
    return -1;
}

int os_descriptor_adopt(struct os_descriptor *descriptor, long opened)
{
    *descriptor = (struct os_descriptor){0};
    if (opened < 0)
        return errno;
    int number = move_up((int)opened);
    struct stat status;
    if (number < 0)
        return close_and_fail((int)opened);
    if (fstat(number, &status) != 0)
        return close_and_fail(number);
    *descriptor = (struct os_descriptor){true, number, status.st_dev, status.st_ino};
    return 0;
}

int os_descriptor_open(struct os_descriptor *descriptor, const char *path, int flags)
{
    return os_descriptor_adopt(
        descriptor, syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666));
}

int os_descriptor_make_in_memory(struct os_descriptor *descriptor, const char *name)
{
    int error = os_descriptor_adopt(descriptor, memfd_create(name, MFD_CLOEXEC));
    if (error || fchmod(descriptor->number, S_IRUSR | S_IWUSR) == 0)
        return error;
    descriptor->is_open = false;
    return close_and_fail(descriptor->number);
}

int os_descriptor_check(const struct os_descriptor *descriptor, struct stat *status)
{
    if (!descriptor->is_open)
        return EBADF;
    if (fstat(descriptor->number, status) != 0)
        return errno ?: EIO;
    return os_descriptor_describes(descriptor, status) ? 0 : EBADF;
}

void os_descriptor_close(struct os_descriptor *descriptor)
{
    struct stat status;
    if (os_descriptor_is_ours(descriptor, &status))
        syscall(SYS_close, descriptor->number);
    descriptor->is_open = false;
}
