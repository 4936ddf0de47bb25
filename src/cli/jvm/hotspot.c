#include "cli/jvm/hotspot.h"

#include "cli/command.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    /* The counter that is wanted is among the first that a JVM makes. */
    COUNTERS_BYTES = 64 * 1024,
    /* A counter's header ends, just before its name, with the distance from its start to its value. */
    COUNTER_HEADER_BYTES = 20,
};

/* The first line, or word if `separator` is zero, that has `part` in it; for the caller to free. */
static char *find_in_entry(const struct process *process, const char *entry, char separator, const char *part)
{
    FILE *stream = process_stream_of(process_open_entry(process, entry, O_RDONLY));
    if (!stream)
        return NULL;
    char *line = NULL;
    bool is_found = false;
    for (size_t capacity = 0; !is_found && getdelim(&line, &capacity, separator, stream) > 0;)
        is_found = strstr(line, part) != NULL;
    fclose(stream);
    if (is_found)
        return line;
    free(line);
    return NULL;
}

static bool entry_has(const struct process *process, const char *entry, char separator, const char *part)
{
    char *line = find_in_entry(process, entry, separator, part);
    bool is_found = line != NULL;
    free(line);
    return is_found;
}

bool hotspot_is_loaded(const struct process *process)
{
    /* OpenJ9 has a libjvm.so too. */
    return entry_has(process, "maps", '\n', "/libjvm.so") && !entry_has(process, "maps", '\n', "/libj9vm");
}

bool hotspot_is_expected(const struct process *process)
{
    return entry_has(process, "maps", '\n', "/bin/java\n");
}

static bool has_signal_thread(const struct process *process)
{
    int descriptor = openat(process->folder, "task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *threads = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!threads)
        return false;
    bool is_found = false;
    for (struct dirent *thread; !is_found && (thread = readdir(threads));) {
        char *entry = formatted("task/%s/comm", thread->d_name);
        is_found = entry_has(process, entry, '\n', "Signal Dispatch");
        free(entry);
    }
    closedir(threads);
    return is_found;
}

bool hotspot_takes_quit(const struct process *process)
{
    struct process_status status;
    return process_read_status(process, &status) && status.caught_signals >> (SIGQUIT - 1) & 1 &&
           has_signal_thread(process);
}

int hotspot_open_path(const struct process *process, const char *path, int flags)
{
    int root = process_open_entry(process, "root", O_PATH | O_DIRECTORY);
    if (root < 0)
        return -1;
    /* This keeps a container's absolute links inside it. Linux has it from 5.6, unless a filter forbids it.
     */
    struct open_how how = {.flags = (unsigned)flags | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT};
    int descriptor = (int)syscall(SYS_openat2, root, path, &how, sizeof how);
    if (descriptor < 0 && (errno == ENOSYS || errno == EPERM || errno == EAGAIN))
        descriptor = openat(root, path + 1, flags | O_CLOEXEC);
    int error = errno;
    close(root);
    errno = error;
    return descriptor;
}

/* The first character of a text among the performance counters, or zero. */
static char first_of_counter(const char *counters, size_t bytes, const char *name)
{
    const char *found = memmem(counters, bytes, name, strlen(name) + 1);
    if (!found || found - counters < COUNTER_HEADER_BYTES)
        return '\0';
    uint32_t distance = 0;
    memcpy(&distance, found - sizeof distance, sizeof distance);
    size_t offset = (size_t)(found - counters) - COUNTER_HEADER_BYTES + distance;
    if (offset >= bytes)
        return '\0';
    return counters[offset];
}

/* '1' if the JVM can be attached to, '0' if not, and zero if it shares no counters. */
static char attach_capability(const struct process *process)
{
    char *line = find_in_entry(process, "maps", '\n', "/hsperfdata_");
    if (!line)
        return '\0';
    line[strcspn(line, "\n")] = '\0';
    int descriptor =
        hotspot_open_path(process, strchr(line, '/'), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW);
    free(line);
    if (descriptor < 0)
        return '\0';
    char counters[COUNTERS_BYTES];
    ssize_t bytes = pread(descriptor, counters, sizeof counters, 0);
    close(descriptor);
    return first_of_counter(counters, bytes > 0 ? (size_t)bytes : 0, "sun.rt.jvmCapabilities");
}

bool hotspot_forbids_attaching(const struct process *process)
{
    static const char flag[] = "-XX:+DisableAttachMechanism";
    char capability = attach_capability(process);
    if (capability)
        return capability == '0';
    return (entry_has(process, "cmdline", '\0', flag) || entry_has(process, "environ", '\0', flag)) &&
           !entry_has(process, "cmdline", '\0', "-XX:-DisableAttachMechanism");
}
