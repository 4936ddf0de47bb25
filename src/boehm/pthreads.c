#include "boehm/pthreads.h"

#include "boehm/door.h"
#include "trace/address_map.h"

#include <errno.h>

/* The key is a thread's handle. Handles are reused, and the tag tells their threads apart. */
struct joinable {
    struct map_entry entry;
    void *result;
};

/* Guarded by the collector lock. */
static struct address_map joinables = {.entry_bytes = sizeof(struct joinable)};
static uint32_t last_tag;

enum launch_state {
    LAUNCH_PENDING,
    LAUNCH_DONE,
    LAUNCH_FAILED
};

/* On the creator's stack, which keeps the argument alive until the new thread has it. */
struct launch {
    void *(*body)(void *);
    void *argument;
    bool joinable;
    atomic_uint state;
};

void pthreads_push_results(struct marker *marker)
{
    const struct joinable *all = joinables.entries.data;
    for (uint32_t i = 0; i < joinables.count; i++)
        marker_scan_stack(marker, &all[i].result, &all[i].result + 1);
}

static bool enrol(bool joinable)
{
    struct mutator *self = door_try_enter();
    if (!self)
        return false;
    void *key = (void *)pthread_self();
    collector_lock();
    self->registered = true;
    address_map_remove(&joinables, key);
    struct joinable *record = joinable ? address_map_add(&joinables, key) : NULL;
    if (record) {
        record->entry.tag = ++last_tag;
        record->result = NULL;
    }
    collector_unlock();
    return record || !joinable;
}

static void *keep_result(void *result)
{
    collector_lock();
    struct joinable *record = address_map_find(&joinables, (void *)pthread_self());
    if (record)
        record->result = result;
    collector_unlock();
    return result;
}

static void *run_thread(void *context)
{
    struct launch *launch = context;
    void *(*body)(void *) = launch->body;
    void *argument = launch->argument;
    bool enrolled = enrol(launch->joinable);
    atomic_store(&launch->state, enrolled ? LAUNCH_DONE : LAUNCH_FAILED);
    os_wake(&launch->state, 1);
    return enrolled ? keep_result(body(argument)) : NULL;
}

int GC_pthread_create(pthread_t *handle, const pthread_attr_t *attributes, void *(*body)(void *),
                      void *argument)
{
    if (!door_try_enter())
        return EAGAIN;
    if (!door.threads_enabled)
        GC_start_mark_threads();
    int detach_state = PTHREAD_CREATE_JOINABLE;
    if (attributes)
        pthread_attr_getdetachstate(attributes, &detach_state);
    struct launch launch = {body, argument, detach_state == PTHREAD_CREATE_JOINABLE, LAUNCH_PENDING};
    int error = pthread_create(handle, attributes, run_thread, &launch);
    if (error)
        return error;
    while (atomic_load(&launch.state) == LAUNCH_PENDING)
        os_wait(&launch.state, LAUNCH_PENDING, OS_FOREVER);
    if (atomic_load(&launch.state) == LAUNCH_DONE)
        return 0;
    if (launch.joinable)
        pthread_detach(*handle);
    return EAGAIN;
}

static uint32_t tag_of(pthread_t handle)
{
    collector_lock();
    const struct joinable *record = address_map_find(&joinables, (void *)handle);
    uint32_t tag = record ? record->entry.tag : 0;
    collector_unlock();
    return tag;
}

static void forget(pthread_t handle, uint32_t tag)
{
    collector_lock();
    if (tag_of(handle) == tag)
        address_map_remove(&joinables, (void *)handle);
    collector_unlock();
}

int GC_pthread_join(pthread_t handle, void **result)
{
    uint32_t tag = tag_of(handle);
    int error = pthread_join(handle, result);
    if (!error)
        forget(handle, tag);
    return error;
}

int GC_pthread_detach(pthread_t handle)
{
    uint32_t tag = tag_of(handle);
    int error = pthread_detach(handle);
    if (!error)
        forget(handle, tag);
    return error;
}

void GC_pthread_exit(void *result)
{
    pthread_exit(keep_result(result));
}

int GC_pthread_cancel(pthread_t handle)
{
    return pthread_cancel(handle);
}

int GC_pthread_sigmask(int how, const sigset_t *signals, sigset_t *previous)
{
    if (!signals || how == SIG_UNBLOCK)
        return pthread_sigmask(how, signals, previous);
    sigset_t allowed = *signals;
    sigdelset(&allowed, world.stop_signal);
    return pthread_sigmask(how, &allowed, previous);
}

/* A cycle holds the loader's list still, so loading needs no care. */
void *GC_dlopen(const char *path, int mode)
{
    return dlopen(path, mode);
}
