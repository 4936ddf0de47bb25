#include "os/run.h"

#include "os/clock.h"
#include "os/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Of /proc/PID/stat, counted from the state. */
    PARENT_FIELD = 1,
    START_FIELD = 19,
    PATH_BYTES = sizeof "/proc/-9223372036854775808/environ",
};

struct process {
    long id;
    long parent;
    unsigned long long start;
};

static bool read_status(char *line, void *context)
{
    struct process *process = context;
    const char *field = strrchr(line, ')');
    for (int index = 0; field && (field = strchr(field + 1, ' ')); index++) {
        if (index == PARENT_FIELD)
            process->parent = strtol(field, NULL, 10);
        if (index == START_FIELD)
            process->start = strtoull(field, NULL, 10);
    }
    return true;
}

static struct process describe(long id)
{
    char path[PATH_BYTES];
    struct process process = {.id = id};
    (void)snprintf(path, sizeof path, "/proc/%ld/stat", id);
    os_read_lines(path, read_status, &process);
    return process;
}

struct search {
    const char *variable;
    const char *value;
    bool is_found;
};

static bool compare_entry(char *entry, void *context)
{
    struct search *search = context;
    size_t name_bytes = strlen(search->variable);
    if (strncmp(entry, search->variable, name_bytes) != 0 || entry[name_bytes] != '=')
        return true;
    search->is_found = strncmp(entry + name_bytes + 1, search->value, OS_LINE_BYTES - name_bytes - 2) == 0;
    return false;
}

static bool was_started_with(long id, const char *variable, const char *value)
{
    char path[PATH_BYTES];
    struct search search = {variable, value, false};
    (void)snprintf(path, sizeof path, "/proc/%ld/environ", id);
    os_read_pieces(path, '\0', compare_entry, &search);
    return search.is_found;
}

struct os_run os_run_find(const char *variable)
{
    struct os_run run = {0};
    const char *given = secure_getenv(OS_RUN_VARIABLE);
    char *end = NULL;
    struct process eldest = {.id = given ? strtol(given, &end, 10) : 0};
    if (eldest.id > 0 && *end == '-') {
        eldest.start = strtoull(end + 1, NULL, 10);
        run.is_under_way = eldest.id != getpid();
    } else {
        const char *value = secure_getenv(variable);
        eldest = describe(getpid());
        while (value && eldest.parent > 0 && was_started_with(eldest.parent, variable, value))
            eldest = describe(eldest.parent);
    }
    (void)snprintf(run.label, sizeof run.label, "lucidgc run %ld/%llu.", eldest.id,
                   eldest.start ?: os_read_clock_ns(CLOCK_REALTIME));
    return run;
}
