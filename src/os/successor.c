/* The second part of file.h. */
#include "os/file.h"

#include "os/memory.h"
#include "os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#define COPY_BYTES (256 * KIB)

/* From here on the file's path is the one that it has now, past any symbolic link. */
static int choose_name(struct os_successor *successor, struct os_file *file)
{
    struct stat status;
    ssize_t bytes = readlink(os_descriptor_link(&file->descriptor).text, successor->path, PATH_MAX - 1);
    successor->path[bytes > 0 ? bytes : 0] = '\0';
    if (stat(successor->path, &status) == 0 && os_descriptor_describes(&file->descriptor, &status))
        memcpy(file->path, successor->path, PATH_MAX);
    return snprintf(successor->path, PATH_MAX, "%s.%d.next", file->path, getpid()) < PATH_MAX ? 0
                                                                                              : ENAMETOOLONG;
}

/* Without a name, a killed process leaves nothing of it. It gets one later through /proc. */
static bool begin_unnamed(struct os_successor *successor)
{
    char *name = strrchr(successor->path, '/') + 1;
    char first = *name;
    *name = '\0';
    int error = os_descriptor_open(&successor->descriptor, successor->path, O_RDWR | O_TMPFILE);
    *name = first;
    if (!error && access(os_descriptor_link(&successor->descriptor).text, F_OK) != 0)
        os_descriptor_close(&successor->descriptor);
    return successor->descriptor.is_open;
}

static int begin(struct os_successor *successor, struct os_file *file)
{
    os_successor_discard(successor, true);
    if (!file->path[0])
        return os_descriptor_make_in_memory(&successor->descriptor, "lucidgc-recording");
    int error = choose_name(successor, file);
    if (!error && !begin_unnamed(successor)) {
        unlink(successor->path);
        error = os_descriptor_open(&successor->descriptor, successor->path, O_RDWR | O_CREAT | O_EXCL);
        successor->has_name = !error;
    }
    return error;
}

static int copy(struct os_successor *successor, const struct os_file *file, char *piece)
{
    while (successor->from + successor->bytes < file->bytes) {
        long bytes = syscall(SYS_pread64, file->descriptor.number, piece, COPY_BYTES,
                             successor->from + successor->bytes);
        if (bytes < 0 && errno == EINTR)
            continue;
        if (bytes <= 0)
            return bytes ? errno : EIO;
        int error = os_write(successor->descriptor.number, (int64_t)successor->bytes, piece, (size_t)bytes);
        if (error)
            return error;
        successor->bytes += (uint64_t)bytes;
    }
    return 0;
}

int os_successor_catch_up(struct os_successor *successor, struct os_file *file)
{
    struct stat status;
    int error = os_descriptor_is_ours(&successor->descriptor, &status) ? 0 : begin(successor, file);
    char *piece = error ? NULL : os_map(COPY_BYTES);
    if (piece) {
        error = copy(successor, file, piece);
        os_unmap(piece, COPY_BYTES);
    } else {
        error = error ?: ENOMEM;
    }
    if (error)
        os_successor_discard(successor, true);
    return error;
}

static int give_name(struct os_successor *successor, struct os_file *file)
{
    if (successor->has_name)
        return 0;
    int error = choose_name(successor, file);
    if (error)
        return error;
    unlink(successor->path);
    successor->has_name = linkat(AT_FDCWD, os_descriptor_link(&successor->descriptor).text, AT_FDCWD,
                                 successor->path, AT_SYMLINK_FOLLOW) == 0;
    return successor->has_name ? 0 : errno;
}

static int replace(struct os_successor *successor, struct os_file *file)
{
    struct stat status;
    if (lstat(file->path, &status) != 0)
        return errno;
    if (!os_descriptor_describes(&file->descriptor, &status))
        return ENOENT;
    int number = successor->descriptor.number;
    flock(number, LOCK_EX | LOCK_NB);
    /* Only root can do the first, and only then is it needed. */
    (void)!fchown(number, status.st_uid, status.st_gid);
    fchmod(number, status.st_mode & ACCESSPERMS);
    return rename(successor->path, file->path) == 0 ? 0 : errno;
}

int os_successor_take_over(struct os_successor *successor, struct os_file *file)
{
    int error = os_successor_catch_up(successor, file);
    if (!error && file->path[0])
        error = give_name(successor, file) ?: replace(successor, file);
    if (!error) {
        os_file_close(file);
        file->descriptor = successor->descriptor;
        file->bytes = successor->bytes;
        successor->descriptor.is_open = successor->has_name = false;
    }
    os_successor_discard(successor, true);
    return error;
}

void os_successor_discard(struct os_successor *successor, bool is_own)
{
    if (successor->has_name && is_own)
        unlink(successor->path);
    os_descriptor_close(&successor->descriptor);
    successor->has_name = false;
    successor->bytes = 0;
}
