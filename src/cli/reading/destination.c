#include "cli/reading/destination.h"

#include "cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* The kernel's own limit. */
    MOST_LINKS = 40,
};

/* Static because signal handlers need it. */
static struct {
    const char *name;
    char final_path[PATH_MAX];
    char temporary_path[PATH_MAX];
    volatile sig_atomic_t has_temporary;
} destination;

static _Noreturn void refuse(int error)
{
    fail(STATUS_FAILED, "cannot write %s: %s", destination.name, strerror(error));
}

static void discard(void)
{
    if (destination.has_temporary)
        unlink(destination.temporary_path);
}

static void discard_and_die(int number)
{
    discard();
    signal(number, SIG_DFL);
    raise(number);
}

static void discard_at_any_end(void)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU};
    for (size_t index = 0; index < sizeof signals / sizeof *signals; index++)
        if (signal(signals[index], discard_and_die) == SIG_IGN)
            signal(signals[index], SIG_IGN);
    /* The write then fails, and says why. */
    signal(SIGXFSZ, SIG_IGN);
    atexit(discard);
}

/* `path` may be `neighbour`. */
static void name_beside(char path[PATH_MAX], const char *neighbour, const char *name)
{
    const char *slash = name[0] == '/' ? NULL : strrchr(neighbour, '/');
    size_t folder_length = slash ? (size_t)(slash + 1 - neighbour) : 0;
    size_t name_bytes = strlen(name) + 1;
    if (folder_length + name_bytes > PATH_MAX)
        refuse(ENAMETOOLONG);
    memmove(path, neighbour, folder_length);
    memcpy(path + folder_length, name, name_bytes);
}

/* It is the file that is replaced, not a link to it, even if the file is not there yet. */
static void follow_links(const char *path)
{
    name_beside(destination.final_path, "", path);
    for (unsigned count = 0; count < MOST_LINKS; count++) {
        char target[PATH_MAX] = "";
        if (readlink(destination.final_path, target, sizeof target - 1) < 0)
            return;
        name_beside(destination.final_path, destination.final_path, target);
    }
    refuse(ELOOP);
}

static int create_temporary(const char *path, const struct stat *existing)
{
    if (existing && access(path, W_OK) != 0)
        refuse(errno);
    follow_links(path);
    name_beside(destination.temporary_path, destination.final_path, ".lucidgc-XXXXXX");
    discard_at_any_end();
    int descriptor = mkostemp(destination.temporary_path, O_CLOEXEC);
    if (descriptor < 0)
        refuse(errno);
    destination.has_temporary = true;
    mode_t mask = umask(0);
    umask(mask);
    /* Only root may give a file away, and some file systems have neither owners nor modes. */
    if (existing && fchown(descriptor, existing->st_uid, existing->st_gid) != 0 && errno == EIO)
        refuse(errno);
    fchmod(descriptor, existing ? existing->st_mode & ACCESSPERMS : DEFFILEMODE & ~mask);
    return descriptor;
}

static bool status_of(const char *path, int standard_descriptor, struct stat *status)
{
    return (strcmp(path, "-") == 0 ? fstat(standard_descriptor, status) : stat(path, status)) == 0;
}

static bool is_same_file(const struct stat *status, const char *path, int standard_descriptor)
{
    struct stat other;
    return status_of(path, standard_descriptor, &other) && other.st_dev == status->st_dev &&
           other.st_ino == status->st_ino;
}

FILE *destination_open(const char *path, const char *recording_path)
{
    destination.name = strcmp(path, "-") == 0 ? "to standard output" : path;
    struct stat status;
    bool exists = status_of(path, STDOUT_FILENO, &status);
    if (!exists && errno != ENOENT)
        refuse(errno);
    if (exists && S_ISREG(status.st_mode) && is_same_file(&status, recording_path, STDIN_FILENO))
        fail(STATUS_USAGE, "the output is the recording itself; choose another file");
    if (exists && is_same_file(&status, "-", STDOUT_FILENO))
        return stdout;
    int descriptor = exists && !S_ISREG(status.st_mode) ? open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY)
                                                        : create_temporary(path, exists ? &status : NULL);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!stream)
        refuse(errno);
    return stream;
}

void destination_check(FILE *stream)
{
    if (ferror(stream))
        refuse(errno);
}

void destination_commit(FILE *stream)
{
    destination_check(stream);
    if (fclose(stream) != 0 ||
        (destination.has_temporary && rename(destination.temporary_path, destination.final_path) != 0))
        refuse(errno);
    destination.has_temporary = false;
}
