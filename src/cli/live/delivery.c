#include "cli/live/delivery.h"

#include "cli/command.h"
#include "cli/live/figures.h"
#include "cli/live/waiting.h"

#include <signal.h>
#include <stddef.h>

/* Even a caller that will not wait for its command waits this long for other clients to get out of its way.
 */
#define LEAST_ENTRY_PATIENCE_NS NS_PER_S
#define RETRY_AFTER_NS (5 * NS_PER_MS)

static volatile sig_atomic_t interruption;

static void note_interruption(int number)
{
    interruption = number;
}

static void handle_interruptions(void (*handler)(int number))
{
    static const int signals[] = {SIGINT, SIGTERM};
    for (size_t index = 0; index < sizeof signals / sizeof *signals; index++) {
        struct sigaction action;
        if (sigaction(signals[index], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(signals[index], &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESETHAND},
                      NULL);
    }
}

static void end_if_interrupted(struct live_command *slot)
{
    if (!interruption)
        return;
    if (slot)
        complain(queue_withdraw(slot) ? "the command is withdrawn" : "the command has begun, and runs on");
    raise(interruption);
}

static struct live_command *enter_queue(struct watch *watch, const struct request *request,
                                        uint64_t deadline_ns)
{
    uint64_t least_deadline_ns = os_now_ns() + LEAST_ENTRY_PATIENCE_NS;
    for (;; sleep_for(RETRY_AFTER_NS)) {
        end_if_interrupted(NULL);
        if (!watch_follow(watch))
            fail(STATUS_FAILED, "%s", watch_trouble(watch));
        uint64_t now_ns = os_now_ns();
        struct live_command *slot = NULL;
        enum queue_outcome outcome = queue_submit(&watch->page, request, &slot);
        if (outcome == QUEUE_ACCEPTED)
            return slot;
        if (now_ns < deadline_ns || now_ns < least_deadline_ns)
            continue;
        if (outcome == QUEUE_LOCKED)
            fail(STATUS_FAILED, "the queue of process %d is locked by another client, which may be stopped",
                 watch->process.id);
        if (figures_are_of_jvm(&watch->page.shared->figures))
            fail(STATUS_FAILED,
                 "the queue of process %d is full: %d commands wait for its agent, which is busy or stopped",
                 watch->process.id, LIVE_COMMAND_SLOTS);
        fail(STATUS_FAILED,
             "the queue of process %d is full: %d commands wait for its next allocation; try again after "
             "that, or start the process with control=thread",
             watch->process.id, LIVE_COMMAND_SLOTS);
    }
}

static bool is_finished(unsigned state)
{
    return state == LIVE_DONE || state == LIVE_FAILED;
}

/* Returns the slot's state when the command has finished, the patience is over or the page is out of use. */
static unsigned await(const struct watch *watch, struct live_command *slot, uint64_t deadline_ns,
                      bool *is_page_in_use)
{
    for (;;) {
        /* In this order, a reply that was written just before the page's end is still seen. */
        *is_page_in_use = page_is_in_use(&watch->page, &watch->process);
        unsigned state = atomic_load(&slot->state);
        uint64_t now_ns = os_now_ns();
        if (is_finished(state))
            return state;
        end_if_interrupted(slot);
        if (!*is_page_in_use || (state != LIVE_RUNNING && (state != LIVE_QUEUED || now_ns >= deadline_ns)))
            return state;
        bool ends_sooner = state == LIVE_QUEUED && deadline_ns - now_ns < WATCH_CHECK_EVERY_NS;
        sleep_while_equal(&slot->state, state, ends_sooner ? deadline_ns - now_ns : WATCH_CHECK_EVERY_NS);
    }
}

/* True if the same collector goes on in a new page. */
static bool collector_has_moved(struct watch *watch)
{
    uint64_t start_unix_ns = watch->page.shared->figures.start_unix_ns;
    return watch_follow(watch) && watch->page.shared->figures.start_unix_ns == start_unix_ns;
}

static struct delivery see_through(struct watch *watch, const struct request *request, uint64_t patience_ns)
{
    for (uint64_t deadline_ns = os_now_ns() + patience_ns;;) {
        struct live_command *slot = enter_queue(watch, request, deadline_ns);
        bool is_page_in_use = false;
        unsigned state = await(watch, slot, deadline_ns, &is_page_in_use);
        if (is_page_in_use && state == LIVE_QUEUED && request->code == LIVE_TAKE_CENSUS) {
            if (queue_withdraw(slot))
                return (struct delivery){DELIVERY_WITHDRAWN, NULL};
            state = await(watch, slot, UINT64_MAX, &is_page_in_use);
        }
        if (is_finished(state))
            return (struct delivery){state == LIVE_DONE ? DELIVERY_DONE : DELIVERY_REFUSED,
                                     queue_take_reply(slot)};
        if (is_page_in_use && state == LIVE_QUEUED)
            return (struct delivery){DELIVERY_QUEUED, NULL};
        if (is_page_in_use)
            fail(STATUS_FAILED, "process %d has dropped the command without a reply", watch->process.id);

        bool has_moved = collector_has_moved(watch);
        if (has_moved && state == LIVE_QUEUED)
            continue;
        const char *event = has_moved                ? "has replaced its shared memory"
                            : watch_has_ended(watch) ? "has ended"
                                                     : "has left its collector, as by exec,";
        fail(STATUS_FAILED, "process %d %s %s", watch->process.id, event,
             state == LIVE_QUEUED ? "before running the command" : "while running the command");
    }
}

struct delivery deliver(struct watch *watch, const struct request *request, uint64_t patience_ns)
{
    handle_interruptions(note_interruption);
    struct delivery delivery = see_through(watch, request, patience_ns);
    handle_interruptions(SIG_DFL);
    if (request->code == LIVE_TAKE_CENSUS)
        end_if_interrupted(NULL);
    return delivery;
}

enum delay delivery_delay(const struct watch *watch)
{
    struct process_status status;
    if (process_read_status(&watch->process, &status) && status.is_stopped)
        return DELAY_STOPPED;
    return watch->page.shared->figures.has_control_thread ? DELAY_BUSY : DELAY_IDLE;
}
