#include "os/agent/load.h"

#include "os/clock.h"
#include "os/compiler.h"
#include "os/reader.h"

#include <stdlib.h>
#include <string.h>

/* The columns of /proc/stat. Those after the last are for guests, whose time the first two include. */
enum {
    IDLE_COLUMN = 3,
    WAITING_COLUMN = 4,
    COLUMNS = 8,
};

/* NULL if the line is about something else. */
static char *after(char *line, const char *label)
{
    return strncmp(line, label, strlen(label)) == 0 ? line + strlen(label) : NULL;
}

static bool read_machine(char *line, void *context)
{
    struct os_load *load = context;
    char *next = after(line, "cpu ");
    for (int column = 0; next && column < COLUMNS; column++) {
        uint64_t ticks = strtoull(next, &next, 10);
        load->machine_ticks += ticks;
        load->machine_busy_ticks += column == IDLE_COLUMN || column == WAITING_COLUMN ? 0 : ticks;
    }
    return false;
}

static bool read_process(char *line, void *context)
{
    struct os_load *load = context;
    const char *resident = after(line, "VmRSS:"), *threads = after(line, "Threads:");
    if (resident)
        load->resident_bytes = strtoull(resident, NULL, 10) * KIB;
    if (threads)
        load->threads = strtoull(threads, NULL, 10);
    return true;
}

static uint64_t as_ns(struct timeval time)
{
    return (uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_usec * NS_PER_US;
}

struct os_load os_load_now(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    struct os_load load = {.user_ns = as_ns(usage.ru_utime), .system_ns = as_ns(usage.ru_stime)};
    os_read_lines("/proc/stat", read_machine, &load);
    os_read_lines("/proc/self/status", read_process, &load);
    return load;
}
