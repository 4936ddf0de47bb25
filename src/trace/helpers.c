#include "trace/helpers.h"

#include "os/clock.h"
#include "os/memory.h"
#include "os/thread.h"
#include "trace/worklist.h"

/* Starting one again costs under 0.1 ms, which is nothing against this. */
#define IDLE_LIFETIME_NS (1 * NS_PER_S)

static struct {
    atomic_uint alive;
    atomic_uint round; /* of helpers_take_work */
    atomic_uint took_part;
    atomic_size_t steps;
} helpers = {.round = 1};

static void *help(void *memory)
{
    struct marker *marker = memory;
    current_marker = marker;
    unsigned counted_round = 0;
    for (bool busy = false; worklist_await_as_helper(marker, busy, IDLE_LIFETIME_NS); busy = true) {
        marker->steps = 0;
        marker_drain(marker);
        atomic_fetch_add(&helpers.steps, marker->steps);
        if (counted_round != atomic_load(&helpers.round))
            atomic_fetch_add(&helpers.took_part, 1);
        counted_round = atomic_load(&helpers.round);
    }
    atomic_fetch_sub(&helpers.alive, 1);
    os_unmap(marker, sizeof *marker);
    return NULL;
}

void helpers_start(unsigned count)
{
    while (helpers_alive() < count) {
        struct marker *marker = os_map(sizeof *marker);
        if (!marker)
            return;
        atomic_fetch_add(&helpers.alive, 1);
        if (!os_start_helper(help, marker, "lucidgc-marker")) {
            atomic_fetch_sub(&helpers.alive, 1);
            os_unmap(marker, sizeof *marker);
            return;
        }
    }
}

unsigned helpers_alive(void)
{
    return atomic_load(&helpers.alive);
}

struct helpers_work helpers_take_work(void)
{
    atomic_fetch_add(&helpers.round, 1);
    return (struct helpers_work){atomic_exchange(&helpers.took_part, 0), atomic_exchange(&helpers.steps, 0)};
}

void helpers_reset_after_fork(void)
{
    atomic_store(&helpers.alive, 0);
    worklist_reset_after_fork();
}
