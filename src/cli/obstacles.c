#include "cli/obstacles.h"

#include "cli/command.h"
#include "cli/linkage.h"
#include "cli/program.h"
#include "options/text.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    /* Linux follows no longer chain of scripts, and a script may name itself. */
    MOST_INTERPRETERS = 5,
};

/* What would put the loader into its secure mode for this user, or NULL. */
static const char *privilege_of(const char *path)
{
    struct stat status;
    struct statvfs filesystem;
    if (stat(path, &status) != 0 || (statvfs(path, &filesystem) == 0 && (filesystem.f_flag & ST_NOSUID)))
        return NULL;
    if (prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) != 1) {
        if ((status.st_mode & S_ISUID) && status.st_uid != getuid())
            return "is setuid";
        if ((status.st_mode & S_ISGID) && (status.st_mode & S_IXGRP) && status.st_gid != getgid())
            return "is setgid";
    }
    if (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0)
        return "has file capabilities";
    return NULL;
}

static bool is_same_file(const struct stat *first, const struct stat *second)
{
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

static char *library_in_rpath_folder(const char *folder, const char *origin)
{
    struct text rest = text_of(folder);
    if (text_take_name(&rest, "$ORIGIN") || text_take_name(&rest, "${ORIGIN}"))
        return formatted("%s%s/" LIBRARY_NAME, origin, rest.start);
    return formatted("%s/" LIBRARY_NAME, *folder ? folder : ".");
}

static void report_rpath(const char *path, const char *rpath, const struct library *library)
{
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        return;
    const char *origin = dirname(resolved);
    char *folders = formatted("%s", rpath);
    bool found = false;
    for (char *rest = folders; rest && !found;) {
        char *candidate = library_in_rpath_folder(strsep(&rest, ":"), origin);
        struct stat status;
        found = stat(candidate, &status) == 0;
        if (found && !is_same_file(&status, &library->status))
            complain("%s will not use lucidgc: its RPATH leads to %s first; set LD_PRELOAD=%s/" LIBRARY_NAME
                     " to override it",
                     path, candidate, library->folder);
        free(candidate);
    }
    free(folders);
}

/* A program that was linked with our libgc.a reads the options itself. */
static bool contains_lucidgc(const struct mapped_file *file)
{
    static const char trace[] = "LUCIDGC_OPTIONS";
    return memmem(file->content, file->bytes, trace, sizeof trace - 1) != NULL;
}

static bool is_preloaded(const struct library *library)
{
    const char *preloads = getenv("LD_PRELOAD");
    return preloads && strstr(preloads, library->folder);
}

static void report_linkage(const char *path, const struct mapped_file *file, const struct library *library)
{
    struct linkage linkage = linkage_read(file);
    if (linkage.kind == LINKAGE_FOREIGN) {
        complain("%s will not use lucidgc: it is built for another architecture", path);
    } else if (linkage.kind == LINKAGE_STATIC || linkage_defines(file, "GC_init")) {
        if (!contains_lucidgc(file))
            complain("%s will not use lucidgc: it is statically linked%s; link it with the shared libgc or "
                     "with %s/libgc.a",
                     path, linkage.kind == LINKAGE_STATIC ? "" : " with its collector", library->folder);
    } else if (linkage.rpath && !is_preloaded(library)) {
        report_rpath(path, linkage.rpath, library);
    }
}

static void report_executable(const char *path, const struct library *library)
{
    const char *privilege = privilege_of(path);
    struct mapped_file file;
    if (privilege) {
        complain(
            "%s will not use lucidgc: it %s, so the loader ignores LD_LIBRARY_PATH; run a plain copy of it",
            path, privilege);
    } else if (mapped_file_open(&file, path)) {
        report_linkage(path, &file, library);
        mapped_file_close(&file);
    }
}

void obstacles_report(const char *path, const struct library *library)
{
    char *executable = formatted("%s", path);
    for (unsigned depth = 0; depth < MOST_INTERPRETERS; depth++) {
        char *interpreter = program_interpreter(executable);
        if (!interpreter)
            break;
        free(executable);
        executable = interpreter;
    }
    if (eaccess(executable, X_OK) == 0)
        report_executable(executable, library);
    free(executable);
}
