#include "cli/files.h"

#include "cli/command.h"
#include "cli/environment.h"
#include "options/file_name.h"
#include "options/table.h"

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

static _Noreturn void fail_for_length(const char *what)
{
    fail(STATUS_FAILED, "the %s's full path is too long; choose a shorter one", what);
}

void files_make_absolute(char name[PATH_MAX], const char *what)
{
    char path[PATH_MAX];
    char folder[PATH_MAX] = "";
    if (name[0] != '/' && !getcwd(folder, sizeof folder))
        fail(STATUS_FAILED, "cannot find the current directory: %s; give the %s's full path", strerror(errno),
             what);
    if (!file_name_in_folder(folder, name, path))
        fail_for_length(what);
    strcpy(name, path);
}

/* Also gives the path that this process, which becomes the program, would have. */
static void make_absolute(char name[PATH_MAX], const char *what, char path[PATH_MAX])
{
    files_make_absolute(name, what);
    if (!file_name_expand(name, (struct file_naming){.process_id = getpid()}, path))
        fail_for_length(what);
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

void files_prepare_output(char name[PATH_MAX], const char *what, bool may_be_stream)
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

void files_prepare_folder(char name[PATH_MAX], const char *what)
{
    char path[PATH_MAX];
    if (!name[0])
        return;
    make_absolute(name, what, path);
    char *inside = formatted("%s/file", path);
    /* One that is missing is made when it is needed. */
    if (!can_create_beside(inside) && (errno != ENOENT || !can_create_beside(path)))
        fail(STATUS_FAILED, "cannot write in the %s %s: %s; choose another", what, name, strerror(errno));
    free(inside);
}

static const struct option_declaration *next_output(const struct option_declaration *option)
{
    while (option->key[0] && !(option->kind == OPTION_FILE && option->is_for_recording))
        option++;
    return option->key[0] ? option : NULL;
}

static void check_apart(const char *name, const char *other)
{
    struct stat status;
    if (name[0] == '/' && strcmp(name, other) == 0 && (stat(name, &status) != 0 || S_ISREG(status.st_mode)))
        fail(STATUS_USAGE, "two outputs have the name %s; give each a file of its own", name);
}

void files_prepare(struct options *options, const struct options *inherited)
{
    bool has_files = false;
    bool has_own_files = false;
    for (const struct option_declaration *each = option_table; (each = next_output(each)); each++) {
        char *name = (char *)options + each->offset;
        char *what = formatted("%s file", each->key);
        has_files |= name[0] != '\0';
        has_own_files |= strcmp(name, (const char *)inherited + each->offset) != 0;
        files_prepare_output(name, what, !each->needs_regular_file);
        free(what);
        for (const struct option_declaration *other = option_table; (other = next_output(other)) != each;
             other++)
            check_apart(name, (char *)options + other->offset);
    }
    prepare_log(options->log_path);
    for (const struct option_declaration *each = option_table; (each = next_output(each)); each++)
        check_apart((char *)options + each->offset, options->log_path);
    if (has_files)
        environment_begin_run(!has_own_files);
}
