#include "cli/files.h"

#include "cli/command.h"
#include "cli/environment.h"
#include "options/file_name.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_error(const char *name)
{
    return strcmp(name, "-") == 0;
}

/* Also gives the path that this process, which becomes the program, would have. */
static void make_absolute(char name[PATH_MAX], const char *what, char path[PATH_MAX])
{
    char folder[PATH_MAX] = "";
    if (name[0] != '/' && !getcwd(folder, sizeof folder))
        fail(STATUS_FAILED, "cannot find the current directory: %s; give the %s's full path", strerror(errno),
             what);
    if (!file_name_in_folder(folder, name, path) ||
        !file_name_expand(strcpy(name, path), (struct file_naming){.process_id = getpid()}, path))
        fail(STATUS_FAILED, "the %s's full path is too long; choose a shorter one", what);
}

static bool can_open(const char *path, int flags)
{
    /* Opening and closing a named pipe would tell its reader that the file has ended. */
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return access(path, W_OK) == 0;
    int descriptor = open(path, flags | O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    return descriptor >= 0 && close(descriptor) == 0;
}

/* The name itself is left to the first process that starts the collector. */
static bool can_create_beside(char *path)
{
    char *probe = formatted("%s/.lucidgc-XXXXXX", dirname(path));
    int descriptor = mkstemp(probe);
    if (descriptor >= 0) {
        close(descriptor);
        unlink(probe);
    }
    free(probe);
    return descriptor >= 0;
}

static void prepare_log(char name[PATH_MAX])
{
    char path[PATH_MAX];
    if (!name[0] || is_standard_error(name))
        return;
    make_absolute(name, "log", path);
    if (file_name_has_process(name) ? !can_create_beside(path) : !can_open(path, O_CREAT))
        fail(STATUS_FAILED, "cannot open the log %s: %s; choose another file, or - for standard error", name,
             strerror(errno));
}

static void prepare_output(char name[PATH_MAX], const char *what, bool may_be_stream)
{
    char path[PATH_MAX];
    struct stat status;
    if (!name[0] || (is_standard_error(name) && may_be_stream))
        return;
    if (!is_standard_error(name))
        make_absolute(name, what, path);
    if (is_standard_error(name) ||
        (!may_be_stream && stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
        fail(STATUS_FAILED, "cannot write the %s %s: it must be a regular file", what, name);
    if (!can_open(path, 0) && (errno != ENOENT || !can_create_beside(path)))
        fail(STATUS_FAILED, "cannot write the %s %s: %s; choose another", what, name, strerror(errno));
}

static void check_apart(const struct options *options)
{
    const char *names[] = {options->log_path, options->jfr_path, options->verbose_gc_path, options->tgc_path};
    struct stat status;
    for (size_t later = 1; later < sizeof names / sizeof *names; later++)
        for (size_t earlier = 0; earlier < later; earlier++)
            if (names[later][0] == '/' && strcmp(names[later], names[earlier]) == 0 &&
                (stat(names[later], &status) != 0 || S_ISREG(status.st_mode)))
                fail(STATUS_USAGE, "two outputs have the name %s; give each a file of its own", names[later]);
}

void files_prepare(struct options *options, const struct options *inherited)
{
    bool has_own_files = strcmp(options->jfr_path, inherited->jfr_path) != 0 ||
                         strcmp(options->verbose_gc_path, inherited->verbose_gc_path) != 0 ||
                         strcmp(options->tgc_path, inherited->tgc_path) != 0;
    prepare_output(options->jfr_path, "jfr file", false);
    prepare_output(options->verbose_gc_path, "verbose-gc file", true);
    prepare_output(options->tgc_path, "tgc file", true);
    prepare_log(options->log_path);
    check_apart(options);
    if (options->jfr_path[0] || options->verbose_gc_path[0] || options->tgc_path[0])
        environment_begin_run(!has_own_files);
}
