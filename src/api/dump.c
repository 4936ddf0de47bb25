#include "api/dump.h"

#include "api/management.h"
#include "observe/dump_graph.h"
#include "options/file_name.h"
#include "os/run.h"

#include <errno.h>
#include <string.h>

/* Too large for a fiber's stack. */
struct names {
    char folder[PATH_MAX];
    char absolute[PATH_MAX];
    char expanded[PATH_MAX];
};

static int write_named(struct names *names, const char *name)
{
    if (strcmp(name, "-") == 0)
        return ESPIPE;
    if (name[0] != '/' && !os_current_folder(names->folder))
        return ENOENT;
    if (!file_name_in_folder(names->folder, name, names->absolute) ||
        !file_name_expand(names->absolute, (struct file_naming){.process_id = os_process_id()},
                          names->expanded))
        return ENAMETOOLONG;
    return dump_graph((struct dump_order){.path = names->expanded, .title = os_program_name()});
}

bool dump_write(const char *name, char *path, lgc_error *error)
{
    if (!name || !name[0])
        return refuse_call(error, "a dump needs a file name");
    if (events_are_being_told())
        return refuse_call(error, "a dump cannot be written from a hook");
    int saved_errno = errno;
    struct names *names = os_map(sizeof *names);
    int fault = names ? write_named(names, name) : ENOMEM;
    if (!fault && path)
        stpcpy(path, names->expanded);
    if (names)
        os_unmap(names, sizeof *names);
    errno = saved_errno;
    return !fault || refuse_call(error, "cannot write the dump \"%.300s\": %s", name, dump_error_text(fault));
}

bool lgc_write_dump(const char *name, lgc_error *error)
{
    MANAGEMENT_LOCK();
    bool is_written = dump_write(name, NULL, error);
    collector_unlock();
    return is_written;
}
