#include "trace/mutator.h"

#include "os/memory.h"
#include "os/output.h"
#include "trace/slices.h"
#include "trace/world.h"

#include <limits.h>

struct world world = {.stop_signal = OS_DEFAULT_STOP_SIGNAL, .mutator_bytes = sizeof(struct mutator)};
THREAD_LOCAL struct mutator *current_mutator;
THREAD_LOCAL unsigned collector_lock_depth;

static pthread_key_t exit_key;
static uint64_t last_serial;

static void *wait_for_lock(void *lock)
{
    return lock_wait(lock) ? lock : NULL;
}

bool collector_lock_wait(void)
{
    /* No signal would wake this thread when the holder wants it to stop. */
    if (current_mutator && world.cooperative)
        return mutator_run_blocked(current_mutator, wait_for_lock, &world.lock) != NULL;
    /* The holder may be waiting for this thread, whose stop signal the program may have blocked. */
    if (current_mutator && !current_mutator->unstoppable)
        mutator_poll(current_mutator);
    return lock_wait(&world.lock);
}

/* Other keys' destructors may use the heap, so this one waits for the last round. The thread sanitizer
 * needs that one for itself, and forgets the thread in it. */
static void detach_at_exit(void *round)
{
    if ((uintptr_t)round < PTHREAD_DESTRUCTOR_ITERATIONS - HAS_THREAD_SANITIZER)
        pthread_setspecific(exit_key, (void *)((uintptr_t)round + 1));
    else
        mutator_detach();
}

void mutators_init(void)
{
    if (pthread_key_create(&exit_key, detach_at_exit) != 0)
        os_fatal("cannot start: the program has used up its thread-specific keys");
}

static void forget_mutator(struct mutator *mutator)
{
    if (world.retire)
        world.retire(mutator);
    *(mutator->previous ? &mutator->previous->next : &world.mutators) = mutator->next;
    if (mutator->next)
        mutator->next->previous = mutator->previous;
    os_unmap(mutator, world.mutator_bytes);
}

struct mutator *mutator_attach(void)
{
    struct mutator *self = os_map(world.mutator_bytes);
    if (!self)
        return NULL;
    os_describe_this_thread(&self->thread);
    self->stack_end = (char *)self->thread.stack_high;
    self->announced_stack_end = &self->stack_end;
    if (!pthread_getspecific(exit_key))
        pthread_setspecific(exit_key, (void *)1);
    if (!world.cooperative)
        os_unblock_signal(world.stop_signal);

    collector_lock();
    world_forget_thread(self->thread.id);
    self->serial = ++last_serial;
    self->next = world.mutators;
    if (self->next)
        self->next->previous = self;
    world.mutators = self;
    current_mutator = self;
    collector_unlock();
    return self;
}

void mutator_discard(struct mutator *mutator)
{
    /* Poisoning its cells writes their marks. */
    if (heap_settings.poison)
        slices_exclude();
    allocator_retire(&mutator->allocator);
    if (heap_settings.poison)
        slices_admit();
    forget_mutator(mutator);
}

void mutator_detach(void)
{
    struct mutator *self = current_mutator;
    if (!self)
        return;
    /* A thread that has ended has left them behind, and waiting for the lock is a safepoint. */
    self->inlined.frames = NULL;
    if (world.abandon_stacks)
        world.abandon_stacks(self);
    collector_lock();
    events_emit((struct event){.type = EVENT_THREAD_ENDING});
    current_mutator = NULL;
    SIGNAL_FENCE();
    mutator_discard(self);
    collector_unlock();
}

/* Signals cannot stop the world here: fork takes locks that a stopped thread may hold. */
void mutators_before_fork(void)
{
    if (world.cooperative)
        world_stop();
    heap_lock();
    heap_is_held_for_fork = true;
}

/* Bins that were caught in the middle of a refill cannot be trusted, and are left to become garbage. */
static void drop_other_mutators(void)
{
    for (struct mutator *each = world.mutators, *next; each; each = next) {
        next = each->next;
        if (each == current_mutator)
            continue;
        if (each->unstoppable)
            allocator_abandon_refill(&each->allocator);
        else
            allocator_give_up_cells(&each->allocator);
        forget_mutator(each);
    }
}

void mutators_after_fork(bool in_child)
{
    if (in_child) {
        lock_forget_waiters(&world.lock);
        lock_forget_waiters(&heap.lock);
        drop_other_mutators();
        if (current_mutator)
            current_mutator->thread.id = os_thread_id();
    }
    heap_is_held_for_fork = false;
    heap_unlock();
    if (world.cooperative)
        world_resume();
}
