#include "cli/library.h"

#include "cli/command.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *path_in_tree(const char *name)
{
    char command[PATH_MAX];
    if (!realpath("/proc/self/exe", command))
        fail(STATUS_FAILED, "cannot find this command's own file: %s; is /proc mounted?", strerror(errno));
    return formatted("%s/%s", dirname(dirname(command)), name);
}

char *library_locate_agent(void)
{
    char *path = path_in_tree("lib/" AGENT_NAME);
    if (access(path, R_OK) != 0)
        fail(STATUS_FAILED,
             "cannot read %s: %s; keep bin/lucidgc and lib/ together. The agent is built only where a JDK's "
             "headers are found",
             path, strerror(errno));
    return path;
}

void library_locate(struct library *library)
{
    char *path = path_in_tree("lib/lucidgc/" LIBRARY_NAME);
    /* The loader would pass over a file that it cannot read, and take the system's without a word. */
    if (access(path, R_OK) != 0 || stat(path, &library->status) != 0)
        fail(STATUS_FAILED, "cannot read %s: %s; keep bin/lucidgc and lib/lucidgc together", path,
             strerror(errno));
    if (!realpath(dirname(path), library->folder))
        fail(STATUS_FAILED, "cannot resolve %s: %s", path, strerror(errno));
    free(path);
}
