#include "api/control.h"

#include "api/census.h"
#include "api/management.h"
#include "observe/census.h"
#include "observe/live.h"
#include "observe/statistics.h"
#include "os/shared_memory.h"
#include "trace/world.h"

#include <errno.h>
#include <string.h>

/* The program's own threads are the safer place for a cycle, so they get this long to answer first. */
#define THREAD_PATIENCE_NS (10 * NS_PER_MS)
/* A page that has been made anew has another futex. */
#define THREAD_NAP_NS (1 * NS_PER_S)

static struct {
    bool has_page;
    atomic_bool wants_thread;
    atomic_uint thread_id; /* 1 while it is starting; changed only with the collector lock */
} control;

static void take_census_if_overdue(void)
{
    if (census_is_overdue())
        census_take(0, "census-interval", &(lgc_error){0});
}

/* With the collector lock held. */
static void serve(void)
{
    atomic_store(heap_settings.doorbell, 0);
    heap_lock();
    heap_ring_after(SIZE_MAX);
    heap_unlock();
    statistics_review();
    take_census_if_overdue();
    live_publish();
    for (int served = 0; live_page && served < LIVE_COMMAND_SLOTS; served++) {
        struct live_command *command = live_page_oldest_command(live_page);
        if (!command)
            return;
        /* So that the page is not replaced while the command runs. If it is now, the client asks again. */
        live_review();
        if (!live_command_begin(command))
            continue;
        bool is_done = command_run(command);
        live_publish();
        live_command_end(command, is_done);
    }
}

/* The doorbell goes on ringing while the lock is taken, so there is no need to wait for it. */
static void answer_doorbell(void)
{
    if (!collector_lock_if_free())
        return;
    int saved_errno = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    serve();
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
    collector_unlock();
}

static void *stand_by(void *unused)
{
    collector_lock();
    atomic_store(&control.thread_id, (unsigned)os_thread_id());
    while (atomic_load(&control.wants_thread) && !os_is_last_thread()) {
        atomic_uint *doorbell = heap_settings.doorbell;
        collector_unlock();
        if (atomic_load(&control.wants_thread))
            os_shared_wait(doorbell, 0, THREAD_NAP_NS);
        if (atomic_load(doorbell))
            os_sleep(THREAD_PATIENCE_NS);
        collector_lock();
        serve();
    }
    atomic_store(&control.thread_id, 0);
    collector_unlock();
    return unused;
}

void control_dismiss_thread(void)
{
    atomic_store(&control.wants_thread, false);
    live_figures.has_control_thread = false;
    if (!atomic_load(&control.thread_id))
        return;
    atomic_store(heap_settings.doorbell, 1);
    os_shared_wake(heap_settings.doorbell);
}

static void *await_dismissed_thread(void *unused)
{
    pid_t id = 0;
    for (unsigned seen; !atomic_load(&control.wants_thread) && (seen = atomic_load(&control.thread_id));) {
        id = (pid_t)seen;
        os_sleep(NS_PER_MS);
    }
    if (id > 1 && !atomic_load(&control.thread_id))
        os_await_thread_end(id);
    return unused;
}

/* It needs the collector lock to end, whose holder may be waiting for this thread to stop. */
void control_await_dismissed_thread(void)
{
    if (current_mutator && world.cooperative)
        mutator_run_blocked(current_mutator, await_dismissed_thread, NULL);
    else
        await_dismissed_thread(NULL);
}

static void start_thread(void)
{
    atomic_store(&control.wants_thread, true);
    if (!atomic_load(&control.thread_id) && os_start_helper(stand_by, NULL, "lucidgc-control"))
        atomic_store(&control.thread_id, 1);
    live_figures.has_control_thread = atomic_load(&control.thread_id) != 0;
    if (!live_figures.has_control_thread)
        os_print(OS_STANDARD_ERROR,
                 "lucidgc: cannot start the control thread; commands wait for an allocation\n");
}

void control_review(void)
{
    enum control_choice choice = engine.options.control;
    collector.answer_doorbell = answer_doorbell;
    if (choice == CONTROL_THREAD)
        start_thread();
    else
        control_dismiss_thread();
    if (choice == CONTROL_OFF && control.has_page)
        live_close();
    else if (choice != CONTROL_OFF && !control.has_page)
        live_open();
    control.has_page = choice != CONTROL_OFF;
}

void control_after_fork_in_child(void)
{
    atomic_store(&control.thread_id, 0);
    if (atomic_load(&control.wants_thread))
        start_thread();
    if (control.has_page)
        live_open();
}
