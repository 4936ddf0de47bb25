#include "os/private_file.h"

#include "os/file.h"
#include "os/output.h"
#include "os/reader.h"
#include "os/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PRIVATE_MODE (S_IRUSR | S_IWUSR)

/* So that a symbolic link stays, and what it leads to is replaced. */
static void resolve_path(struct os_private_file *file, const char *path)
{
    if (os_descriptor_open(&file->descriptor, path, O_PATH) != 0 ||
        !os_real_path_of(&file->descriptor, file->path))
        stpcpy(file->path, path);
    os_descriptor_close(&file->descriptor);
}

int os_private_begin(struct os_private_file *file, const char *path)
{
    struct stat status;
    if (os_file_is_stream(path))
        return ESPIPE;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return EISDIR;
    resolve_path(file, path);
    return os_replacement_choose_path(file->temporary_path, file->path)
               ?: os_replacement_begin(&file->descriptor, file->temporary_path, PRIVATE_MODE,
                                       &file->has_name);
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
    int error = 0;
    for (uint64_t done = 0; done < source_bytes && !error; done += piece_bytes) {
        size_t bytes = min_size(piece_bytes, source_bytes - done);
        error = os_read_exactly(source, done, piece, bytes) ?: os_private_append(file, piece, bytes);
    }
    return error;
}

void os_private_drop_name(struct os_private_file *file)
{
    if (file->has_name)
        unlink(file->temporary_path);
    file->has_name = false;
}

int os_private_publish(struct os_private_file *file)
{
    int error = file->has_name ? 0 : os_replacement_give_name(&file->descriptor, file->temporary_path);
    if (error)
        return error;
    file->has_name = true;
    if (rename(file->temporary_path, file->path) != 0)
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
