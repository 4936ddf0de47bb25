#include "os/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

struct link_name {
    char text[sizeof "/proc/self/fd/2147483647"];
};

static struct link_name link_to(const struct os_descriptor *descriptor)
{
    struct link_name name;
    (void)snprintf(name.text, sizeof name.text, "/proc/self/fd/%d", descriptor->number);
    return name;
}

bool os_real_path_of(const struct os_descriptor *descriptor, char path[PATH_MAX])
{
    struct stat status;
    ssize_t bytes = readlink(link_to(descriptor).text, path, PATH_MAX - 1);
    path[bytes > 0 ? bytes : 0] = '\0';
    return stat(path, &status) == 0 && os_descriptor_describes(descriptor, &status);
}

int os_replacement_choose_path(char temporary_path[PATH_MAX], const char *path)
{
    return snprintf(temporary_path, PATH_MAX, "%s.%d.next", path, getpid()) < PATH_MAX ? 0 : ENAMETOOLONG;
}

static int make(struct os_descriptor *descriptor, const char *path, int flags, mode_t mode)
{
    return os_descriptor_adopt(descriptor,
                               syscall(SYS_openat, AT_FDCWD, path, flags | O_RDWR | O_CLOEXEC, mode));
}

/* It gets its name later through /proc. */
static bool begin_unnamed(struct os_descriptor *descriptor, char *temporary_path, mode_t mode)
{
    char *name = strrchr(temporary_path, '/') + 1;
    char first = *name;
    *name = '\0';
    int error = make(descriptor, temporary_path, O_TMPFILE, mode);
    *name = first;
    if (!error && access(link_to(descriptor).text, F_OK) != 0)
        os_descriptor_close(descriptor);
    return descriptor->is_open;
}

int os_replacement_begin(struct os_descriptor *descriptor, char *temporary_path, mode_t mode, bool *has_name)
{
    if (begin_unnamed(descriptor, temporary_path, mode))
        return 0;
    unlink(temporary_path);
    int error = make(descriptor, temporary_path, O_CREAT | O_EXCL, mode);
    *has_name = !error;
    return error;
}

int os_replacement_give_name(const struct os_descriptor *descriptor, const char *temporary_path)
{
    unlink(temporary_path);
    return linkat(AT_FDCWD, link_to(descriptor).text, AT_FDCWD, temporary_path, AT_SYMLINK_FOLLOW) == 0
               ? 0
               : errno;
}
