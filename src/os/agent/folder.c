#include "os/agent/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int os_folder_prepare(const char *path)
{
    struct stat status;
    if ((mkdir(path, S_IRWXU) != 0 && errno != EEXIST) || stat(path, &status) != 0)
        return errno;
    if (!S_ISDIR(status.st_mode))
        return ENOTDIR;
    return access(path, W_OK | X_OK) == 0 ? 0 : errno;
}

bool os_name_is_taken(const char *path)
{
    return lstat(path, &(struct stat){0}) == 0;
}

void os_folder_shrink(const char *path, const char *pattern, uint64_t room_bytes,
                      void (*on_deleted)(const char *path))
{
    char other[PATH_MAX];
    size_t folder_bytes = (size_t)(strrchr(path, '/') + 1 - path);
    *(char *)mempcpy(other, path, folder_bytes) = '\0';
    struct dirent **entries = NULL;
    uint64_t total_bytes = 0;
    for (int index = scandir(other, &entries, NULL, versionsort); index > 0; free(entries[index])) {
        struct stat status;
        size_t room = PATH_MAX - folder_bytes;
        const char *name = entries[--index]->d_name;
        if (fnmatch(pattern, name, 0) != 0 ||
            (size_t)snprintf(other + folder_bytes, room, "%s", name) >= room || lstat(other, &status) != 0 ||
            !S_ISREG(status.st_mode) || status.st_uid != geteuid())
            continue;
        total_bytes += (uint64_t)status.st_size;
        if (total_bytes > room_bytes && unlink(other) == 0)
            on_deleted(other);
    }
    free(entries);
}

bool os_size_of_open_file(int descriptor, uint64_t *bytes)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    *bytes = (uint64_t)status.st_size;
    return true;
}
