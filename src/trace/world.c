#include "trace/world.h"

#include "os/clock.h"
#include "os/fake_stack.h"
#include "os/output.h"
#include "trace/background.h"

#include <errno.h>
#include <limits.h>

/* A running thread answers within this many spins; one that has to be scheduled does not. */
enum {
    SPINS_FOR_ANSWER = 200
};
/* How often a silent thread is signalled again, which also finds out whether it still exists. */
#define RESIGNAL_NS (20 * NS_PER_MS)
#define COMPLAIN_AFTER_NS (5 * NS_PER_S)

static bool change_state(struct mutator *mutator, unsigned from, unsigned to)
{
    return atomic_compare_exchange_strong(&mutator->state, &from, to);
}

static void wait_while(struct mutator *self, unsigned state)
{
    for (;;) {
        unsigned resumptions = atomic_load(&world.resumptions);
        if (atomic_load(&self->state) != state)
            return;
        os_wait(&world.resumptions, resumptions, OS_FOREVER);
    }
}

void mutator_set_position(struct mutator *self, const char *stack_pointer)
{
    self->position =
        (struct stack_position){stack_pointer, world.cooperative ? NULL : os_alternate_stack_end()};
    self->fake_stack = os_fake_stack();
}

/* Runs with all signals blocked, so that no handler of the program's can touch the heap. */
static void *stay_stopped(void *mutator, char *stack_pointer)
{
    struct mutator *self = mutator;
    int saved_errno = errno;
    mutator_set_position(self, stack_pointer);
    while (change_state(self, MUTATOR_STOP_REQUESTED, MUTATOR_STOPPED)) {
        os_wake(&self->state, 1);
        wait_while(self, MUTATOR_STOPPED);
    }
    errno = saved_errno;
    return NULL;
}

void mutator_stop_here(struct mutator *self)
{
    if (world.cooperative) {
        cpu_with_registers_on_stack(stay_stopped, self);
        return;
    }
    sigset_t previous;
    os_block_all_signals(&previous);
    cpu_with_registers_on_stack(stay_stopped, self);
    os_restore_signals(&previous);
}

/* The interrupted registers are in the signal frame, which is on the stack above this one. */
static void on_stop_signal(int signal)
{
    (void)signal;
    struct mutator *self = current_mutator;
    if (self && !self->unstoppable && atomic_load(&self->state) == MUTATOR_STOP_REQUESTED)
        cpu_with_registers_on_stack(stay_stopped, self);
}

void world_init(void)
{
    if (!world.cooperative && !os_handle_signal(world.stop_signal, on_stop_signal))
        os_fatal("cannot start: signal %d cannot be used to stop threads", world.stop_signal);
}

/* Returns the error number if the system refuses. */
static int signal_or_bury(struct mutator *mutator)
{
    int error = os_signal_thread(&mutator->thread, world.stop_signal);
    if (error != ESRCH)
        return error;
    change_state(mutator, MUTATOR_STOP_REQUESTED, MUTATOR_GONE);
    return 0;
}

static void request_stop(struct mutator *mutator)
{
    for (;;) {
        if (change_state(mutator, MUTATOR_RUNNING, MUTATOR_STOP_REQUESTED)) {
            if (world.cooperative)
                __atomic_store_n(&mutator->inlined.poll, 1, __ATOMIC_SEQ_CST);
            else
                signal_or_bury(mutator);
            return;
        }
        if (mutator->suspended || change_state(mutator, MUTATOR_BLOCKED, MUTATOR_BLOCKED_HELD))
            return;
        unsigned state = atomic_load(&mutator->state);
        if (state != MUTATOR_RUNNING && state != MUTATOR_BLOCKED)
            return;
    }
}

static void complain_about(const struct mutator *mutator)
{
    if (world.cooperative)
        os_print(
            OS_STANDARD_ERROR,
            "lucidgc: still waiting for thread %d to reach a safepoint; it must call lgc_safepoint in long "
            "loops, and wait only in a blocking region\n",
            mutator->thread.id);
    else
        os_print(OS_STANDARD_ERROR,
                 "lucidgc: still waiting for thread %d to stop; it must not block or handle signal %d\n",
                 mutator->thread.id, world.stop_signal);
}

/* False if the thread turns out to be gone. */
static bool await_stop(struct mutator *mutator)
{
    for (int spin = 0; spin < SPINS_FOR_ANSWER && atomic_load(&mutator->state) == MUTATOR_STOP_REQUESTED;
         spin++)
        cpu_relax();
    uint64_t waited_ns = 0, refused_ns = 0;
    for (uint64_t due_ns = 0; atomic_load(&mutator->state) == MUTATOR_STOP_REQUESTED;) {
        /* By the clock, since a frequent signal of the program's cuts every wait short. */
        due_ns = due_ns ?: os_now_ns() + RESIGNAL_NS;
        if (os_wait(&mutator->state, MUTATOR_STOP_REQUESTED, excess(due_ns, os_now_ns())) &&
            os_now_ns() < due_ns)
            continue;
        due_ns = 0;
        int error = atomic_load(&mutator->state) == MUTATOR_STOP_REQUESTED ? signal_or_bury(mutator) : 0;
        refused_ns = error && !world.cooperative ? refused_ns + RESIGNAL_NS : 0;
        if (refused_ns == COMPLAIN_AFTER_NS)
            os_fatal_refusal("tgkill", error, "stop threads");
        waited_ns += RESIGNAL_NS;
        if (waited_ns == COMPLAIN_AFTER_NS)
            complain_about(mutator);
    }
    return atomic_load(&mutator->state) != MUTATOR_GONE;
}

void world_stop(void)
{
    if (world.stop_depth++)
        return;
    world.stop_count++;
    background_hold();
    FOR_EACH_MUTATOR (mutator)
        if (mutator != current_mutator)
            request_stop(mutator);
    bool any_gone = false;
    FOR_EACH_MUTATOR (mutator) {
        if (mutator == current_mutator)
            continue;
        any_gone |= !await_stop(mutator);
        if (!mutator->suspended && atomic_load(&mutator->state) == MUTATOR_STOPPED)
            events_emit((struct event){.type = EVENT_THREAD_STOPPED, .thread = mutator->thread.handle});
    }
    background_await_hold();
    for (struct mutator *each = any_gone ? world.mutators : NULL, *next; each; each = next) {
        next = each->next;
        if (atomic_load(&each->state) == MUTATOR_GONE)
            mutator_discard(each);
    }
}

bool world_stops_within(uint64_t patience_ns)
{
    uint64_t end_ns = os_now_ns() + patience_ns;
    FOR_EACH_MUTATOR (mutator)
        if (mutator != current_mutator)
            request_stop(mutator);
    bool have_stopped = true;
    FOR_EACH_MUTATOR (mutator) {
        while (atomic_load(&mutator->state) == MUTATOR_STOP_REQUESTED && os_now_ns() < end_ns)
            os_wait(&mutator->state, MUTATOR_STOP_REQUESTED, RESIGNAL_NS);
        have_stopped &= atomic_load(&mutator->state) != MUTATOR_STOP_REQUESTED;
    }
    if (!have_stopped) {
        world.stop_depth++;
        background_hold();
        world_resume();
    }
    return have_stopped;
}

void world_forget_thread(pid_t id)
{
    FOR_EACH_MUTATOR (mutator) {
        if (mutator->thread.id == id) {
            mutator_discard(mutator);
            return;
        }
    }
}

/* True if the thread was really stopped, rather than blocked. */
static bool let_go(struct mutator *mutator)
{
    if (change_state(mutator, MUTATOR_BLOCKED_HELD, MUTATOR_BLOCKED))
        return false;
    atomic_store(&mutator->state, MUTATOR_RUNNING);
    return true;
}

static void wake_resumed(void)
{
    atomic_fetch_add(&world.resumptions, 1);
    os_wake(&world.resumptions, INT_MAX);
}

void world_resume(void)
{
    if (--world.stop_depth)
        return;
    bool any = false;
    FOR_EACH_MUTATOR (mutator) {
        if (mutator == current_mutator || mutator->suspended)
            continue;
        any = true;
        if (let_go(mutator))
            events_emit((struct event){.type = EVENT_THREAD_RESUMED, .thread = mutator->thread.handle});
    }
    if (any)
        wake_resumed();
    background_release();
}

void mutator_suspend(struct mutator *mutator)
{
    if (mutator == current_mutator) {
        change_state(mutator, MUTATOR_RUNNING, MUTATOR_STOP_REQUESTED);
        mutator->suspended = true;
        return;
    }
    request_stop(mutator);
    mutator->suspended = true;
    await_stop(mutator);
}

void mutator_resume(struct mutator *mutator)
{
    if (!mutator->suspended)
        return;
    mutator->suspended = false;
    if (world.stop_depth && mutator != current_mutator)
        return;
    let_go(mutator);
    wake_resumed();
}

void mutator_enter_blocked(struct mutator *self, struct stack_position position)
{
    for (;;) {
        /* A stop in between would overwrite the position. */
        mutator_begin_unstoppable(self);
        self->position = position;
        self->fake_stack = os_fake_stack();
        bool entered = change_state(self, MUTATOR_RUNNING, MUTATOR_BLOCKED);
        mutator_end_unstoppable(self);
        if (entered)
            return;
    }
}

void mutator_leave_blocked(struct mutator *self)
{
    while (mutator_is_blocked(self) && !change_state(self, MUTATOR_BLOCKED, MUTATOR_RUNNING))
        wait_while(self, MUTATOR_BLOCKED_HELD);
}

struct blocked_call {
    struct mutator *self;
    void *(*body)(void *);
    void *argument;
};

static void *call_blocked(void *context, char *stack_pointer)
{
    const struct blocked_call *call = context;
    struct mutator *self = call->self;
    bool on_own_stack = stack_pointer >= self->thread.stack_low && stack_pointer <= self->thread.stack_high;
    mutator_enter_blocked(
        self, (struct stack_position){stack_pointer, on_own_stack ? NULL : os_alternate_stack_end()});
    void *result = call->body(call->argument);
    if (current_mutator)
        mutator_leave_blocked(current_mutator);
    return result;
}

void *mutator_run_blocked(struct mutator *self, void *(*body)(void *), void *argument)
{
    if (mutator_is_blocked(self))
        return body(argument);
    return cpu_with_registers_on_stack(call_blocked, &(struct blocked_call){self, body, argument});
}

void *mutator_run_unblocked(struct mutator *self, void *(*body)(void *), void *argument)
{
    if (!mutator_is_blocked(self))
        return body(argument);
    struct stack_position position = self->position;
    mutator_leave_blocked(self);
    void *result = body(argument);
    if (current_mutator)
        mutator_enter_blocked(current_mutator, position);
    return result;
}
