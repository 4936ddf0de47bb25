#include "trace/background.h"

#include "os/clock.h"
#include "os/cpu.h"
#include "os/lock.h"
#include "os/thread.h"
#include "trace/bare_fork.h"

#include <limits.h>

/* Starting one again costs under 0.1 ms, which is nothing against this. */
#define IDLE_LIFETIME_NS (1 * NS_PER_S)

enum {
    /* About as long as a step. */
    SPINS_FOR_STEP = 4000
};

static struct {
    _Atomic(background_step) step;
    atomic_uint holds;
    atomic_uint stepping; /* threads */
    atomic_uint changes;  /* what idle ones wait on */
    atomic_uint sleeping;
    atomic_uint alive;
    atomic_bool dismisses;
    _Atomic uint64_t cpu_ns;
    _Atomic pid_t last_to_end;
} CACHE_ALIGNED background;

static bool take_step(struct marker *marker, uint64_t *counted_cpu_ns)
{
    atomic_fetch_add(&background.stepping, 1);
    background_step step = atomic_load(&background.holds) ? NULL : atomic_load(&background.step);
    bool has_worked = step && step(marker);
    if (!has_worked || atomic_load(&background.holds)) {
        uint64_t cpu_ns = os_thread_cpu_ns();
        atomic_fetch_add(&background.cpu_ns, cpu_ns - *counted_cpu_ns);
        *counted_cpu_ns = cpu_ns;
    }
    if (atomic_fetch_sub(&background.stepping, 1) == 1 && atomic_load(&background.holds))
        os_wake(&background.stepping, 1);
    return has_worked;
}

/* False if it is time to end. */
static bool await_change(unsigned changes)
{
    atomic_fetch_add(&background.sleeping, 1);
    bool in_time = os_wait(&background.changes, changes, IDLE_LIFETIME_NS);
    atomic_fetch_sub(&background.sleeping, 1);
    return in_time;
}

static void *work(void *memory)
{
    struct marker *marker = current_marker = memory;
    uint64_t counted_cpu_ns = 0;
    os_never_preempt_others();
    for (;;) {
        unsigned changes = atomic_load(&background.changes);
        if (atomic_load(&background.dismisses) ||
            (!take_step(marker, &counted_cpu_ns) && !await_change(changes)))
            break;
    }
    atomic_store(&background.last_to_end, os_thread_id());
    atomic_fetch_sub(&background.alive, 1);
    os_wake(&background.alive, 1);
    os_unmap(marker, sizeof *marker);
    return NULL;
}

void background_run(background_step step, unsigned count)
{
    atomic_store(&background.step, step);
    background_wake();
    if (count)
        bare_fork_watch();
    while (background_alive() < count) {
        struct marker *marker = os_map(sizeof *marker);
        if (!marker)
            return;
        atomic_fetch_add(&background.alive, 1);
        if (!os_start_helper(work, marker, "lucidgc-concur")) {
            atomic_fetch_sub(&background.alive, 1);
            os_unmap(marker, sizeof *marker);
            return;
        }
    }
}

void background_stop(void)
{
    background_hold();
    background_await_hold();
    atomic_store(&background.step, NULL);
    background_release();
}

void background_wake(void)
{
    atomic_fetch_add(&background.changes, 1);
    if (atomic_load(&background.sleeping))
        os_wake(&background.changes, INT_MAX);
}

void background_hold(void)
{
    atomic_fetch_add(&background.holds, 1);
}

void background_await_hold(void)
{
    for (int spin = 0; spin < SPINS_FOR_STEP && atomic_load(&background.stepping); spin++)
        cpu_relax();
    for (unsigned stepping; (stepping = atomic_load(&background.stepping));)
        os_await_other_thread(&background.stepping, stepping);
}

void background_release(void)
{
    if (atomic_fetch_sub(&background.holds, 1) == 1 && atomic_load(&background.step))
        background_wake();
}

unsigned background_alive(void)
{
    return atomic_load(&background.alive);
}

uint64_t background_take_cpu_ns(void)
{
    return atomic_exchange(&background.cpu_ns, 0);
}

void background_dismiss(void)
{
    if (!background_alive())
        return;
    atomic_store(&background.dismisses, true);
    background_wake();
    for (unsigned alive; (alive = background_alive());)
        os_await_other_thread(&background.alive, alive);
    atomic_store(&background.dismisses, false);
    os_await_thread_end(atomic_load(&background.last_to_end));
}

void background_resize(unsigned count)
{
    if (background_alive() > count)
        background_dismiss();
    background_step step = atomic_load(&background.step);
    if (step)
        background_run(step, count);
}

bool background_reset_after_fork(void)
{
    atomic_store(&background.alive, 0);
    atomic_store(&background.sleeping, 0);
    return atomic_exchange(&background.stepping, 0) != 0;
}
