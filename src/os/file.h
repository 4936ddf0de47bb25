/* A file that one process writes, and that the program around it may close, move or delete.
 * Functions that return a number return 0 or the error's. None raises a signal or calls malloc. */
#pragma once

#include "os/descriptor.h"

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

/* A regular file is locked for as long as it is open. Anything else is a stream, which is only appended to
 * and which processes may share. */
struct os_file {
    struct os_descriptor descriptor;
    int flags;
    bool is_stream;
    bool has_warned;
    uint64_t bytes;
    char path[PATH_MAX]; /* absolute, or "-" for standard error */
};

enum os_file_use {
    OS_FILE_APPENDED,
    OS_FILE_PATCHED, /* it cannot be a stream: ESPIPE */
};

bool os_file_is_stream(const char *path);

/* Opens file->path and empties it. EBUSY if another process has it, or if `keep_if` is not NULL and is found
 * in its head. */
int os_file_claim(struct os_file *file, enum os_file_use use, const char *keep_if);

/* One without a path, that only this user can open through /proc. It gives no warnings. */
int os_file_make_in_memory(struct os_file *file, const char *name);

/* Removes what is at file->path, if that is a regular file which no process is writing. */
void os_file_remove_stale(struct os_file *file);

/* Before writing: whether the file is still there, and as we left it. It warns of whatever has happened. */
bool os_file_review(struct os_file *file);

/* Says on standard error what is wrong, unless something has been said of this file. */
void os_file_warn(struct os_file *file, const char *fault, const char *consequence);

/* A write that would make a regular file longer happens whole or not at all. */
int os_file_write(struct os_file *file, uint64_t offset, const void *data, size_t bytes);
int os_file_append(struct os_file *file, const void *data, size_t bytes);
int os_file_truncate(struct os_file *file, uint64_t bytes);
void os_file_close(struct os_file *file);

/* A copy of a file's later part, which grows out of sight and then takes the file's place in one step.
 * All zero but for `from` is one that has not been begun. */
struct os_successor {
    struct os_descriptor descriptor;
    uint64_t from;
    uint64_t bytes;
    bool has_name;
    char path[PATH_MAX];
};

/* Copies what it still lacks of the file as that is now. */
int os_successor_catch_up(struct os_successor *successor, struct os_file *file);
int os_successor_take_over(struct os_successor *successor, struct os_file *file);
/* A forked child only lets go of it. */
void os_successor_discard(struct os_successor *successor, bool is_own);
