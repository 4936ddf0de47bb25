#include "os/file.h"

#include "os/output.h"
#include "os/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    HEAD_BYTES = 512
};

/* What standard error was when the first file was claimed. */
static struct {
    bool is_noted;
    struct os_descriptor descriptor;
} first_standard_error;

static void note_standard_error(void)
{
    struct stat status;
    if (!first_standard_error.is_noted && fstat(OS_STANDARD_ERROR, &status) == 0)
        first_standard_error.descriptor =
            (struct os_descriptor){true, OS_STANDARD_ERROR, status.st_dev, status.st_ino};
    first_standard_error.is_noted = true;
}

/* A program that has closed all its descriptors gets that number for a file or a connection of its own. */
static bool standard_error_takes_warnings(void)
{
    struct stat status;
    int flags = fcntl(OS_STANDARD_ERROR, F_GETFL);
    return os_descriptor_check(&first_standard_error.descriptor, &status) != EBADF ||
           (flags >= 0 && flags & O_APPEND) || isatty(OS_STANDARD_ERROR);
}

static bool is_standard_error(const struct os_file *file)
{
    return strcmp(file->path, "-") == 0;
}

static bool begins_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* These names may lead to a regular file, but it is one that the program or its caller has open. */
static bool names_a_descriptor(const char *path)
{
    return begins_with(path, "/dev/std") || begins_with(path, "/dev/fd/") ||
           begins_with(path, "/proc/self/fd/");
}

/* EBUSY if the text is in it. A file that cannot be read may be one to keep. */
static int check_head(const struct os_file *file, const char *text)
{
    char head[HEAD_BYTES];
    size_t used = 0;
    int error = os_read_up_to(file->descriptor.number, 0, head, sizeof head, &used);
    return error ?: memmem(head, used, text, strlen(text)) ? EBUSY : 0;
}

/* Where the file system has no locks, the head is all that there is to go by. */
static bool lock(const struct os_file *file)
{
    return flock(file->descriptor.number, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

/* Its owner may have put a successor in its place, and let go of it, since it was opened. */
static int check_path(const struct os_file *file)
{
    struct stat status;
    if (stat(file->path, &status) != 0)
        return errno == ENOENT ? EBUSY : errno;
    return os_descriptor_describes(&file->descriptor, &status) ? 0 : EBUSY;
}

bool os_file_is_stream(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 || names_a_descriptor(path) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

int os_file_claim(struct os_file *file, enum os_file_use use, const char *keep_if)
{
    note_standard_error();
    file->bytes = 0;
    file->is_stream = os_file_is_stream(file->path);
    if (file->is_stream && use == OS_FILE_PATCHED)
        return ESPIPE;
    if (is_standard_error(file))
        return 0;
    file->flags = (file->is_stream ? O_WRONLY : O_RDWR) | (use == OS_FILE_APPENDED ? O_APPEND : 0);
    int error = os_descriptor_open(&file->descriptor, file->path, file->flags | O_CREAT);
    if (error || file->is_stream)
        return error;
    error = lock(file) ? check_path(file) : EBUSY;
    if (!error && keep_if)
        error = check_head(file, keep_if);
    error = error ?: os_file_truncate(file, 0);
    if (error)
        os_file_close(file);
    return error;
}

int os_file_make_in_memory(struct os_file *file, const char *name)
{
    file->has_warned = true;
    return os_descriptor_make_in_memory(&file->descriptor, name);
}

void os_file_remove_stale(struct os_file *file)
{
    if (os_file_is_stream(file->path) || os_descriptor_open(&file->descriptor, file->path, O_RDWR) != 0)
        return;
    if (lock(file))
        unlink(file->path);
    os_file_close(file);
}

void os_file_warn(struct os_file *file, const char *fault, const char *consequence)
{
    if (!file->has_warned && !is_standard_error(file) && standard_error_takes_warnings())
        os_print(OS_STANDARD_ERROR, "lucidgc: %.700s: %s; %s\n", file->path, fault, consequence);
    file->has_warned = true;
}

static bool give_up(struct os_file *file, const char *fault)
{
    os_file_warn(file, fault, "nothing more is written to it");
    os_file_close(file);
    return false;
}

/* The lock went with the descriptor, so another process may have taken the file since. */
static bool reopen(struct os_file *file, struct stat *status)
{
    struct os_descriptor before = file->descriptor;
    return os_descriptor_open(&file->descriptor, file->path, file->flags) == 0 &&
           os_descriptor_is_ours(&file->descriptor, status) && os_descriptor_describes(&before, status) &&
           (file->is_stream || (lock(file) && (uint64_t)status->st_size == file->bytes));
}

bool os_file_review(struct os_file *file)
{
    struct stat status;
    if (!file->descriptor.is_open)
        return is_standard_error(file);
    int error = os_descriptor_check(&file->descriptor, &status);
    if (error && error != EBADF)
        return give_up(file, strerrordesc_np(error));
    if (error) {
        if (!reopen(file, &status))
            return give_up(file, "the program has closed its descriptor, and it cannot be opened again");
        os_file_warn(file, "the program has closed its descriptor", "it has been opened again");
    }
    if (file->is_stream)
        return true;
    if (!status.st_nlink && file->path[0])
        return give_up(file, "it has been deleted");
    if ((uint64_t)status.st_size != file->bytes && !(file->flags & O_APPEND))
        return give_up(file, "something else has changed it");
    file->bytes = (uint64_t)status.st_size;
    return true;
}

static int finish_write(struct os_file *file, int error, uint64_t end)
{
    if (end > file->bytes && !error)
        file->bytes = end;
    else if (end > file->bytes && !file->is_stream)
        os_file_truncate(file, file->bytes);
    return error;
}

int os_file_write(struct os_file *file, uint64_t offset, const void *data, size_t bytes)
{
    return finish_write(file, os_write(file->descriptor.number, (int64_t)offset, data, bytes),
                        offset + bytes);
}

int os_file_append(struct os_file *file, const void *data, size_t bytes)
{
    int number = is_standard_error(file) ? OS_STANDARD_ERROR : file->descriptor.number;
    return finish_write(file, os_write(number, OS_AT_END, data, bytes), file->bytes + bytes);
}

int os_file_truncate(struct os_file *file, uint64_t bytes)
{
    if (ftruncate(file->descriptor.number, (off_t)bytes) != 0)
        return errno;
    file->bytes = bytes;
    return 0;
}

void os_file_close(struct os_file *file)
{
    os_descriptor_close(&file->descriptor);
}
