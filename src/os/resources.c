#include "os/resources.h"

#include "os/memory.h"
#include "os/reader.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#define CGROUP_MOUNT "/sys/fs/cgroup"
enum {
    PATH_BYTES = 600,
    MOST_NUMBERS = 3
};

static bool parse_numbers(char *line, void *context)
{
    size_t *numbers = context;
    for (int i = 0; i < MOST_NUMBERS && *line >= '0' && *line <= '9'; i++) {
        numbers[i] = strtoul(line, &line, 10);
        line += *line == ' ';
    }
    return false;
}

struct cgroup_search {
    const char *controller;
    size_t (*limit_in)(struct cgroup_search *search, bool unified);
    size_t least;
    bool is_incomplete; /* a file could not be read for lack of a descriptor or of memory */
    char folder[PATH_BYTES];
};

static void read_for(struct cgroup_search *search, const char *path, bool (*visit)(char *line, void *context),
                     void *context)
{
    if (!os_read_lines(path, visit, context))
        search->is_incomplete |= errno == EMFILE || errno == ENFILE || errno == ENOMEM;
}

/* The number at `position` on the file's first line; 0 if it is missing, "max" or negative. */
static size_t read_number(struct cgroup_search *search, const char *name, int position)
{
    char path[PATH_BYTES];
    size_t numbers[MOST_NUMBERS] = {0};
    if (snprintf(path, sizeof path, "%s/%s", search->folder, name) < (int)sizeof path)
        read_for(search, path, parse_numbers, numbers);
    return numbers[position];
}

static size_t limit_or_none(size_t limit)
{
    return limit ? limit : SIZE_MAX;
}

static size_t memory_limit_in(struct cgroup_search *search, bool unified)
{
    if (!unified)
        return limit_or_none(read_number(search, "memory.limit_in_bytes", 0));
    return min_size(limit_or_none(read_number(search, "memory.max", 0)),
                    limit_or_none(read_number(search, "memory.high", 0)));
}

static size_t cpu_limit_in(struct cgroup_search *search, bool unified)
{
    size_t quota = read_number(search, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (!quota)
        return SIZE_MAX;
    size_t period = unified ? read_number(search, "cpu.max", 1) : read_number(search, "cpu.cfs_period_us", 0);
    return period ? (quota + period - 1) / period : SIZE_MAX;
}

static bool list_has(char *list, const char *name)
{
    for (char *item; (item = strsep(&list, ","));)
        if (strcmp(item, name) == 0)
            return true;
    return false;
}

/* A line is "ID:CONTROLLERS:PATH", with no controllers for the unified hierarchy. Inside a container
 * the path may not exist, and then the mount's root, which is tried last, is the container's group. */
static bool search_hierarchy(char *line, void *context)
{
    struct cgroup_search *search = context;
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (!line)
        return true;
    bool unified = !*controllers;
    if (!unified && !list_has(controllers, search->controller))
        return true;
    for (char *slash = line + strlen(line); slash; slash = strrchr(line, '/')) {
        *slash = '\0';
        (void)snprintf(search->folder, sizeof search->folder, CGROUP_MOUNT "/%s%s",
                       unified ? "" : search->controller, line);
        search->least = min_size(search->least, search->limit_in(search, unified));
    }
    return true;
}

/* A limit that cannot be read just now has not been lifted. */
static size_t cgroup_limit(const char *controller,
                           size_t (*limit_in)(struct cgroup_search *search, bool unified),
                           atomic_size_t *last_limit)
{
    struct cgroup_search search = {.controller = controller, .limit_in = limit_in, .least = SIZE_MAX};
    read_for(&search, "/proc/self/cgroup", search_hierarchy, &search);
    if (search.is_incomplete)
        search.least = min_size(search.least, *last_limit);
    *last_limit = search.least;
    return search.least;
}

unsigned os_cpu_count(void)
{
    static atomic_size_t last_limit = SIZE_MAX;
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : get_nprocs();
    return (unsigned)max_size(1, min_size((size_t)count, cgroup_limit("cpu", cpu_limit_in, &last_limit)));
}

size_t os_memory_limit_bytes(void)
{
    static atomic_size_t last_limit = SIZE_MAX;
    struct sysinfo system;
    size_t physical_bytes = sysinfo(&system) == 0 ? system.totalram * system.mem_unit : SIZE_MAX;
    return min_size(physical_bytes, cgroup_limit("memory", memory_limit_in, &last_limit));
}

size_t os_address_limit_bytes(void)
{
    struct rlimit all = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit data = all;
    getrlimit(RLIMIT_AS, &all);
    getrlimit(RLIMIT_DATA, &data);
    return min_size(all.rlim_cur, data.rlim_cur);
}

struct os_memory_use os_memory_use(void)
{
    enum {
        MAPPED,
        RESIDENT,
        SHARED
    };
    size_t pages[MOST_NUMBERS] = {0};
    os_read_lines("/proc/self/statm", parse_numbers, pages);
    return (struct os_memory_use){pages[MAPPED] * OS_PAGE_BYTES,
                                  excess(pages[RESIDENT], pages[SHARED]) * OS_PAGE_BYTES};
}

size_t os_core_cache_bytes(void)
{
    long bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
    return bytes > 0 ? (size_t)bytes : 0;
}
