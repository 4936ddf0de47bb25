#include "os/log_file.h"

#include "os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

static int open_for_appending(struct os_log_file *file)
{
    return os_descriptor_open(&file->descriptor, file->path, O_WRONLY | O_CREAT | O_APPEND);
}

int os_log_file_open(struct os_log_file *file, const char *path)
{
    /* Absolute, so that reopening finds the same file after a chdir. */
    size_t used = 0;
    if (path[0] != '/' && os_current_folder(file->path)) {
        used = strlen(file->path);
        file->path[used++] = '/';
    }
    if (strlen(path) >= sizeof file->path - used)
        return ENAMETOOLONG;
    memcpy(file->path + used, path, strlen(path) + 1);
    return open_for_appending(file);
}

int os_log_file_descriptor(struct os_log_file *file)
{
    struct stat status;
    int error = os_descriptor_check(&file->descriptor, &status);
    if (error == EBADF)
        error = open_for_appending(file);
    return error ? -error : file->descriptor.number;
}
