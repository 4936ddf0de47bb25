#include "os/mappings.h"

#include "os/memory.h"
#include "os/output.h"
#include "os/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#define MAPPINGS_PATH "/proc/self/maps"

static const char *page_of(const char *address)
{
    return (const char *)round_down((uintptr_t)address, OS_PAGE_BYTES);
}

enum {
    PAGES_AT_ONCE = 256
};

/* Only ENOMEM is an answer. mincore needs memory of the kernel's and may be missing; this msync does nothing.
 */
static bool batch_is_mapped(const char *start, size_t bytes)
{
    unsigned char residency[PAGES_AT_ONCE];
    if (mincore((void *)start, bytes, residency) == 0)
        return true;
    if (errno != ENOMEM && syscall(SYS_msync, start, bytes, MS_ASYNC) == 0)
        return true;
    if (errno != ENOMEM)
        os_fatal_refusal("both mincore and msync", errno, "find the ends of stacks");
    return false;
}

/* From the end down, so that a start far below a stack costs only the way to the first gap. */
bool os_is_mapped(const char *start, const char *end)
{
    start = page_of(start);
    for (end = page_of(end + OS_PAGE_BYTES - 1); end > start;) {
        size_t bytes = min_size((size_t)(end - start), PAGES_AT_ONCE * OS_PAGE_BYTES);
        end -= bytes;
        if (!batch_is_mapped(end, bytes))
            return false;
    }
    return true;
}

const char *os_mapped_start(const char *address)
{
    const char *start = page_of(address);
    size_t step = OS_PAGE_BYTES;
    for (; os_is_mapped(start - step, start); step *= 2)
        start -= step;
    for (; step >= OS_PAGE_BYTES; step /= 2)
        if (os_is_mapped(start - step, start))
            start -= step;
    return start;
}

/* The kernel reads the signal set before it finds that the operation is invalid. */
static bool is_readable(const char *page)
{
    if (!page)
        return false;
    if (syscall(SYS_rt_sigprocmask, -1, page, NULL, sizeof(uint64_t)) == 0 || errno == EINVAL)
        return true;
    if (errno != EFAULT)
        os_fatal_refusal("rt_sigprocmask", errno, "find out what memory can be read");
    return false;
}

const char *os_readable_end(const char *start, const char *end)
{
    const char *page = page_of(start);
    while (page < end && is_readable(page))
        page += OS_PAGE_BYTES;
    if (page < start)
        return start;
    return page < end ? page : end;
}

struct mapping_search {
    uintptr_t address, start, end;
};

static bool until_mapping_found(char *line, void *context)
{
    struct mapping_search *search = context;
    char *rest;
    search->start = strtoul(line, &rest, 16);
    search->end = *rest == '-' ? strtoul(rest + 1, NULL, 16) : 0;
    return search->end <= search->address;
}

void os_mapping_around(const char *address, const char **start, const char **end)
{
    struct mapping_search search = {.address = (uintptr_t)address};
    os_read_lines(MAPPINGS_PATH, until_mapping_found, &search);
    if (search.start <= search.address && search.address < search.end) {
        *start = (const char *)search.start;
        *end = (const char *)search.end;
        return;
    }
    *start = page_of(address);
    /* Reading below the first thread's stack would make it grow. */
    while (os_is_mapped(*start - OS_PAGE_BYTES, *start) && is_readable(*start - OS_PAGE_BYTES))
        *start -= OS_PAGE_BYTES;
    *end = os_readable_end(address, (const char *)UINTPTR_MAX);
}

void os_visit_touched(const char *start, const char *end, range_visitor visit, void *context)
{
    /* With swap, a page that is not resident may still hold data. */
    struct sysinfo system;
    bool may_be_swapped = sysinfo(&system) != 0 || system.totalswap != 0;
    for (const char *batch = page_of(start); batch < end; batch += PAGES_AT_ONCE * OS_PAGE_BYTES) {
        unsigned char resident[PAGES_AT_ONCE];
        size_t bytes = min_size((size_t)(end - batch), PAGES_AT_ONCE * OS_PAGE_BYTES);
        bool known = !may_be_swapped && mincore((void *)batch, bytes, resident) == 0;
        for (size_t offset = 0; offset < bytes; offset += OS_PAGE_BYTES) {
            const char *page = batch + offset;
            if ((!known || (resident[offset / OS_PAGE_BYTES] & 1)) && is_readable(page))
                visit(page < start ? start : page, page + min_size(OS_PAGE_BYTES, bytes - offset), context);
        }
    }
}

static bool print_line(char *line, void *descriptor)
{
    os_print(*(int *)descriptor, "%s\n", line);
    return true;
}

void os_print_mappings(int descriptor)
{
    os_read_lines(MAPPINGS_PATH, print_line, &descriptor);
}
