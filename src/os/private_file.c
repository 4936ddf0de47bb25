#include "os/private_file.h"

#include "os/file.h"
#include "os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PRIVATE_MODE (S_IRUSR | S_IWUSR)

static int open_private(struct os_private_file *file, const char *path, int flags)
{
    return os_descriptor_adopt(&file->descriptor,
                               syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, PRIVATE_MODE));
}

/* So that a symbolic link stays, and what it leads to is replaced. */
static void resolve_path(struct os_private_file *file, const char *path)
{
    struct stat status;
    ssize_t bytes = open_private(file, path, O_PATH) == 0
                        ? readlink(os_descriptor_link(&file->descriptor).text, file->path, PATH_MAX - 1)
                        : 0;
    file->path[bytes > 0 ? bytes : 0] = '\0';
    if (stat(file->path, &status) != 0 || !os_descriptor_describes(&file->descriptor, &status))
        stpcpy(file->path, path);
    os_descriptor_close(&file->descriptor);
}

/* Without a name, a killed process leaves nothing of it. It gets one later through /proc. */
static bool begin_unnamed(struct os_private_file *file)
{
    char *name = strrchr(file->temporary_path, '/') + 1;
    char first = *name;
    *name = '\0';
    int error = open_private(file, file->temporary_path, O_RDWR | O_TMPFILE);
    *name = first;
    if (!error && access(os_descriptor_link(&file->descriptor).text, F_OK) != 0)
        os_descriptor_close(&file->descriptor);
    return file->descriptor.is_open;
}

int os_private_begin(struct os_private_file *file, const char *path)
{
    struct stat status;
    if (os_file_is_stream(path))
        return ESPIPE;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return EISDIR;
    resolve_path(file, path);
    if (snprintf(file->temporary_path, PATH_MAX, "%s.%d.next", file->path, getpid()) >= PATH_MAX)
        return ENAMETOOLONG;
    if (begin_unnamed(file))
        return 0;
    unlink(file->temporary_path);
    int error = open_private(file, file->temporary_path, O_RDWR | O_CREAT | O_EXCL);
    file->has_name = !error;
    return error;
}

int os_private_patch(struct os_private_file *file, uint64_t offset, const void *data, size_t bytes)
{
    /* A thread that is not stopped may have closed it. */
    struct stat status;
    return os_descriptor_check(&file->descriptor, &status)
               ?: os_write(file->descriptor.number, (int64_t)offset, data, bytes);
}

int os_private_append(struct os_private_file *file, const void *data, size_t bytes)
{
    file->bytes += bytes;
    return os_private_patch(file, file->bytes - bytes, data, bytes);
}

int os_private_append_file(struct os_private_file *file, int source, uint64_t source_bytes, void *piece,
                           size_t piece_bytes)
{
    for (uint64_t done = 0; done < source_bytes;) {
        long bytes = syscall(SYS_pread64, source, piece, min_size(piece_bytes, source_bytes - done), done);
        if (bytes < 0 && errno == EINTR)
            continue;
        if (bytes <= 0)
            return bytes ? errno : EIO;
        int error = os_private_append(file, piece, (size_t)bytes);
        if (error)
            return error;
        done += (uint64_t)bytes;
    }
    return 0;
}

void os_private_drop_name(struct os_private_file *file)
{
    if (file->has_name)
        unlink(file->temporary_path);
    file->has_name = false;
}

int os_private_publish(struct os_private_file *file)
{
    if (!file->has_name) {
        unlink(file->temporary_path);
        file->has_name = linkat(AT_FDCWD, os_descriptor_link(&file->descriptor).text, AT_FDCWD,
                                file->temporary_path, AT_SYMLINK_FOLLOW) == 0;
    }
    if (!file->has_name || rename(file->temporary_path, file->path) != 0)
        return errno;
    file->has_name = false;
    return 0;
}

void os_private_close(struct os_private_file *file)
{
    os_private_drop_name(file);
    os_descriptor_close(&file->descriptor);
}

void os_make_private(const struct os_descriptor *descriptor)
{
    fchmod(descriptor->number, PRIVATE_MODE);
}
