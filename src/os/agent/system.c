#include "os/agent/system.h"

#include "os/compiler.h"
#include "os/reader.h"
#include "os/resources.h"

#include <dirent.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

struct listing {
    void (*add_line)(const char *line, void *context);
    void *context;
    const char *heading; /* until a line has come */
};

static void PRINTF_LIKE(2) say(const struct listing *listing, const char *format, ...)
{
    char line[OS_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    listing->add_line(line, listing->context);
}

static bool copy_line(char *line, void *context)
{
    struct listing *listing = context;
    if (listing->heading)
        say(listing, "\n== %s", listing->heading);
    listing->heading = NULL;
    say(listing, "%s", line);
    return true;
}

static bool copy_name(char *variable, void *context)
{
    char *sign = strchr(variable, '=');
    if (!sign)
        return true;
    *sign = '\0';
    return copy_line(variable, context);
}

static void count_descriptors(const struct listing *listing)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return;
    unsigned count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    say(listing, "Open descriptors: %u", count - 1);
}

void os_system_describe(void (*add_line)(const char *line, void *context), void *context)
{
    static const char *const files[] = {
        "/etc/os-release",
        "/proc/loadavg",
        "/proc/meminfo",
        "/proc/pressure/memory",
        "/proc/self/status",
        "/proc/self/limits",
        "/proc/self/cgroup",
        "/proc/sys/kernel/pid_max",
        "/proc/sys/kernel/threads-max",
        "/proc/sys/vm/max_map_count",
        "/proc/sys/vm/overcommit_memory",
        "/sys/fs/cgroup/pids.max",
        "/sys/kernel/mm/transparent_hugepage/enabled",
    };
    struct listing listing = {add_line, context, NULL};
    struct utsname system;
    if (uname(&system) == 0)
        say(&listing, "System: %s %s %s, on %s", system.sysname, system.release, system.machine,
            system.nodename);
    say(&listing, "Usable processors: %u", os_cpu_count());
    say(&listing, "Usable memory: %zu bytes", os_memory_limit_bytes());
    count_descriptors(&listing);
    for (size_t index = 0; index < sizeof files / sizeof *files; index++)
        os_read_lines(listing.heading = files[index], copy_line, &listing);
    listing.heading = "Names in the environment";
    os_read_pieces("/proc/self/environ", '\0', copy_name, &listing);
}
