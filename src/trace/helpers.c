#include "trace/helpers.h"

#include "events/events.h"
#include "os/clock.h"
#include "os/lock.h"
#include "os/memory.h"
#include "os/thread.h"
#include "trace/bare_fork.h"
#include "trace/worklist.h"

/* Starting one again costs under 0.1 ms, which is nothing against this. */
#define IDLE_LIFETIME_NS (1 * NS_PER_S)

static struct {
    atomic_uint alive;
    atomic_uint round; /* of helpers_take_work */
    atomic_uint took_part;
    atomic_size_t steps;
    _Atomic uint64_t cpu_ns;
    _Atomic uint64_t system_ns;
    _Atomic pid_t last_to_end;
} helpers = {.round = 1};

bool (*helpers_drain)(struct marker *marker) = marker_drain;

static void *help(void *memory)
{
    struct marker *marker = memory;
    current_marker = marker;
    unsigned counted_round = 0;
    uint64_t counted_cpu_ns = 0;
    uint64_t counted_system_ns = 0;
    for (bool busy = false; worklist_await_as_helper(marker, busy, IDLE_LIFETIME_NS); busy = true) {
        marker->steps = 0;
        helpers_drain(marker);
        uint64_t cpu_ns = os_thread_cpu_ns();
        atomic_fetch_add(&helpers.cpu_ns, cpu_ns - counted_cpu_ns);
        counted_cpu_ns = cpu_ns;
        uint64_t system_ns = events_want_system_time ? os_thread_system_ns() : counted_system_ns;
        atomic_fetch_add(&helpers.system_ns, system_ns - counted_system_ns);
        counted_system_ns = system_ns;
        atomic_fetch_add(&helpers.steps, marker->steps);
        if (counted_round != atomic_load(&helpers.round))
            atomic_fetch_add(&helpers.took_part, 1);
        counted_round = atomic_load(&helpers.round);
    }
    atomic_store(&helpers.last_to_end, os_thread_id());
    atomic_fetch_sub(&helpers.alive, 1);
    os_wake(&helpers.alive, 1);
    os_unmap(marker, sizeof *marker);
    return NULL;
}

void helpers_start(unsigned count)
{
    if (count)
        bare_fork_watch();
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

void helpers_dismiss(unsigned count)
{
    for (unsigned alive; (alive = helpers_alive()) > count;) {
        worklist_dismiss_helper(true);
        while (helpers_alive() == alive)
            os_await_other_thread(&helpers.alive, alive);
        worklist_dismiss_helper(false);
        os_await_thread_end(atomic_load(&helpers.last_to_end));
    }
}

struct helpers_work helpers_take_work(void)
{
    atomic_fetch_add(&helpers.round, 1);
    return (struct helpers_work){atomic_exchange(&helpers.took_part, 0), atomic_exchange(&helpers.steps, 0),
                                 atomic_exchange(&helpers.cpu_ns, 0), atomic_exchange(&helpers.system_ns, 0)};
}

void helpers_reset_after_fork(void)
{
    atomic_store(&helpers.alive, 0);
    worklist_reset_after_fork();
}
