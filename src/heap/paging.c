#include "heap/paging.h"

#include "heap/space.h"
#include "os/clock.h"

#include <errno.h>
#include <stdatomic.h>

/* No huge page that is supplied in less is slow. */
#define LEAST_SLOW_NS (3 * NS_PER_MS / 2)
/* The kernel joins small pages later, but by default needs ten minutes for this much. */
#define ALWAYS_HUGE_FROM_BYTES (1024 * MIB)

enum {
    /* A huge page is worth this many times the price of small ones, since the program runs faster on it. */
    WORTH_FACTOR = 2,
    /* A slow one is followed by small pages for so many times as long as it took. */
    REST_FACTOR = 50,
};

static struct {
    _Atomic uint64_t small_pages_ns; /* what the last took */
    _Atomic uint64_t rest_end_ns;
} paging;

/* In CPU time, which leaves out the turns of other processes. */
static uint64_t time_touch(char *start)
{
    uint64_t start_ns = os_thread_cpu_ns();
    os_touch(start, OS_HUGE_PAGE_BYTES);
    return start_ns ? excess(os_thread_cpu_ns(), start_ns) : 0;
}

/* The kernel stays free to join them later. */
static void supply_small_pages(char *start)
{
    os_prefer_huge_pages(start, OS_HUGE_PAGE_BYTES, false);
    paging.small_pages_ns = time_touch(start);
    os_prefer_huge_pages(start, OS_HUGE_PAGE_BYTES, true);
}

static void supply_huge_page(char *start)
{
    uint64_t taken_ns = time_touch(start);
    if (taken_ns > max_size(LEAST_SLOW_NS, WORTH_FACTOR * paging.small_pages_ns))
        paging.rest_end_ns = os_now_ns() + REST_FACTOR * taken_ns;
}

void paging_supply(size_t offset)
{
    int saved_errno = errno;
    if (offset < ALWAYS_HUGE_FROM_BYTES && os_now_ns() < paging.rest_end_ns &&
        space_wants_huge_page(offset / BLOCK_BYTES))
        supply_small_pages(space.base + offset);
    else
        supply_huge_page(space.base + offset);
    errno = saved_errno;
}
