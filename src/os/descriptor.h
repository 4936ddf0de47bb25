/* A descriptor of ours inside a program that may close any, and use its number for something else.
 * Nothing here is a cancellation point. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

/* All zero is closed. */
struct os_descriptor {
    bool is_open;
    int number;
    dev_t device;
    ino_t inode;
};

/* Takes over a new descriptor, or the error of the call that failed to make one, and moves it out of the
 * program's way. These three return 0 or the error number. */
int os_descriptor_adopt(struct os_descriptor *descriptor, long opened);
int os_descriptor_open(struct os_descriptor *descriptor, const char *path, int flags);
/* A file without a path, that only this user can open through /proc. */
int os_descriptor_make_in_memory(struct os_descriptor *descriptor, const char *name);

/* 0 if the number still stands for what was opened, and then *status describes that. EBADF if it does not,
 * and another error number if the system does not say. */
int os_descriptor_check(const struct os_descriptor *descriptor, struct stat *status);

static inline bool os_descriptor_is_ours(const struct os_descriptor *descriptor, struct stat *status)
{
    return os_descriptor_check(descriptor, status) == 0;
}

static inline bool os_descriptor_describes(const struct os_descriptor *descriptor, const struct stat *status)
{
    return status->st_dev == descriptor->device && status->st_ino == descriptor->inode;
}

void os_descriptor_close(struct os_descriptor *descriptor);
