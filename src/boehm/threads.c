/* Registering threads, their stacks, blocking regions, and the lock and the world as programs use them. */
#include "boehm/door.h"
#include "policy/collector.h"
#include "trace/world.h"

/* Nothing is sent to resume a thread, but programs ask which signal to leave alone. */
static int restart_signal = OS_DEFAULT_RESTART_SIGNAL;

void GC_set_suspend_signal(int signal)
{
    if (!door.started)
        world.stop_signal = signal;
}

int GC_get_suspend_signal(void)
{
    return world.stop_signal;
}

void GC_set_thr_restart_signal(int signal)
{
    if (!door.started)
        restart_signal = signal;
}

int GC_get_thr_restart_signal(void)
{
    return restart_signal;
}

void GC_set_markers_count(unsigned count)
{
    if (!door.started)
        collector.markers = count;
}

int GC_get_parallel(void)
{
    return GC_parallel;
}

/* The markers themselves start when a cycle has enough work for them. */
void GC_start_mark_threads(void)
{
    door_start();
    collector_lock();
    door.threads_enabled = true;
    GC_parallel = (int)collector_marker_limit() - 1;
    collector_unlock();
}

void GC_allow_register_threads(void)
{
    GC_start_mark_threads();
}

int GC_register_my_thread(const struct GC_stack_base *base)
{
    struct mutator *self = door_enter();
    if (self->registered)
        return GC_DUPLICATE;
    collector_lock();
    self->registered = true;
    *self->announced_stack_end = base->mem_base;
    collector_unlock();
    return GC_SUCCESS;
}

int GC_unregister_my_thread(void)
{
    mutator_detach();
    return GC_SUCCESS;
}

int GC_thread_is_registered(void)
{
    return current_mutator && current_mutator->registered;
}

int GC_get_stack_base(struct GC_stack_base *base)
{
    struct os_thread thread;
    os_describe_this_thread(&thread);
    base->mem_base = (void *)thread.stack_high;
    return GC_SUCCESS;
}

void *GC_get_my_stackbottom(struct GC_stack_base *base)
{
    struct mutator *self = door_enter();
    base->mem_base = *self->announced_stack_end;
    return self;
}

void GC_set_stackbottom(void *thread, const struct GC_stack_base *base)
{
    if (!thread && !door.started) {
        GC_stackbottom = base->mem_base;
        return;
    }
    struct mutator *mutator = thread ? thread : door_enter();
    *mutator->announced_stack_end = base->mem_base;
}

void *GC_call_with_stack_base(GC_stack_base_func body, void *argument)
{
    struct GC_stack_base base = {&base};
    void *result = body(&base, argument);
    GC_reachable_here(&base);
    return result;
}

void *GC_do_blocking(GC_fn_type body, void *argument)
{
    struct mutator *self = current_mutator;
    return self ? mutator_run_blocked(self, body, argument) : body(argument);
}

void *GC_call_with_gc_active(GC_fn_type body, void *argument)
{
    return mutator_run_unblocked(door_enter(), body, argument);
}

void GC_alloc_lock(void)
{
    collector_lock();
}

void GC_alloc_unlock(void)
{
    if (collector_lock_depth)
        collector_unlock();
}

/* This is how hidden pointers are revealed, so the caller's stack must be a root afterwards. */
void *GC_call_with_alloc_lock(GC_fn_type body, void *argument)
{
    if (UNLIKELY(!current_mutator) && door.started)
        door_enter();
    collector_lock();
    void *result = body(argument);
    collector_unlock();
    return result;
}

void GC_stop_world_external(void)
{
    door_start();
    collector_lock();
    collector.busy = true;
    world_stop();
}

void GC_start_world_external(void)
{
    world_resume();
    collector.busy = false;
    collector_unlock();
}

/* Takes the collector lock. */
static struct mutator *lock_and_find(pthread_t handle)
{
    collector_lock();
    FOR_EACH_MUTATOR (mutator)
        if (pthread_equal(mutator->thread.handle, handle))
            return mutator;
    return NULL;
}

void GC_suspend_thread(pthread_t handle)
{
    struct mutator *mutator = lock_and_find(handle);
    if (mutator)
        mutator_suspend(mutator);
    collector_unlock();
    if (current_mutator)
        mutator_poll(current_mutator);
}

void GC_resume_thread(pthread_t handle)
{
    struct mutator *mutator = lock_and_find(handle);
    if (mutator)
        mutator_resume(mutator);
    collector_unlock();
}

int GC_is_thread_suspended(pthread_t handle)
{
    const struct mutator *mutator = lock_and_find(handle);
    bool suspended = mutator && mutator->suspended;
    collector_unlock();
    return suspended;
}
