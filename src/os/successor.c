/* The second part of file.h. */
#include "os/file.h"

#include "os/memory.h"
#include "os/output.h"
#include "os/reader.h"
#include "os/replacement.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define COPY_BYTES (256 * KIB)

/* From here on the file's path is the one that it has now, past any symbolic link. */
static int choose_name(struct os_successor *successor, struct os_file *file)
{
    if (os_real_path_of(&file->descriptor, successor->path))
        memcpy(file->path, successor->path, PATH_MAX);
    return os_replacement_choose_path(successor->path, file->path);
}

static int begin(struct os_successor *successor, struct os_file *file)
{
    os_successor_discard(successor, true);
    if (!file->path[0])
        return os_descriptor_make_in_memory(&successor->descriptor, "lucidgc-recording");
    return choose_name(successor, file)
               ?: os_replacement_begin(&successor->descriptor, successor->path, DEFFILEMODE,
                                       &successor->has_name);
}

static int copy(struct os_successor *successor, const struct os_file *file, char *piece)
{
    while (successor->from + successor->bytes < file->bytes) {
        uint64_t offset = successor->from + successor->bytes;
        size_t bytes = min_size(COPY_BYTES, file->bytes - offset);
        int error = os_read_exactly(file->descriptor.number, offset, piece, bytes)
                        ?: os_write(successor->descriptor.number, (int64_t)successor->bytes, piece, bytes);
        if (error)
            return error;
        successor->bytes += bytes;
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
    int error =
        choose_name(successor, file) ?: os_replacement_give_name(&successor->descriptor, successor->path);
    successor->has_name = !error;
    return error;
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
