#include "trace/precise/references.h"
#include "api/precise/caller.h"
#include "policy/precise/allocate.h"
#include "trace/precise/queues.h"
#include "trace/precise/snapshot.h"
#include "trace/precise/snapshot_references.h"

static void *make(const char *function, lgc_thread *thread, lgc_type type, const void *key, const void *value)
{
    struct precise_thread *self = caller_check_allocating(function, thread);
    uintptr_t held[] = {(uintptr_t)key, (uintptr_t)value};
    for (size_t i = 0; UNLIKELY(collector.verify) && i < sizeof held / sizeof *held; i++)
        verify_value(function, held[i]);
    lgc_frame frame;
    lgc_frame_push(thread, &frame, held, sizeof held / sizeof *held);
    struct reference *reference = precise_allocate(self, type, sizeof *reference);
    lgc_frame_pop(thread, &frame);
    if (reference) {
        reference->key = held[0];
        reference->value = type == LGC_TYPE_SOFT ? trace.global_cycles : held[1];
    }
    return reference;
}

void *lgc_weak_new(lgc_thread *thread, const void *target)
{
    return make(__func__, thread, LGC_TYPE_WEAK, target, NULL);
}

void *lgc_soft_new(lgc_thread *thread, const void *target)
{
    return make(__func__, thread, LGC_TYPE_SOFT, target, NULL);
}

void *lgc_ephemeron_new(lgc_thread *thread, const void *key, const void *value)
{
    return make(__func__, thread, LGC_TYPE_EPHEMERON, key, value);
}

/* A snapshot has not held it, so it is logged as the program gets it. */
static void *read_weakly(const struct reference *reference, const uintptr_t *slot)
{
    uintptr_t value = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (UNLIKELY(snapshot.is_logging))
        snapshot_log(value);
    return UNLIKELY(snapshot.is_open) && snapshot_reference_is_doomed(reference) ? NULL : (void *)value;
}

void *lgc_reference_get(lgc_thread *thread, void *object)
{
    CALLER(thread);
    struct reference *reference = caller_check_own_object(__func__, object, LGC_TYPE_WEAK, LGC_TYPE_EPHEMERON,
                                                          "a reference or an ephemeron");
    if (lgc_type_of(object) == LGC_TYPE_SOFT)
        reference->last_read_cycles = trace.global_cycles;
    return read_weakly(reference, &reference->key);
}

static struct reference *check_ephemeron(const char *function, lgc_thread *thread, const void *object)
{
    caller_check(function, thread);
    return caller_check_own_object(function, object, LGC_TYPE_EPHEMERON, LGC_TYPE_EPHEMERON, "an ephemeron");
}

void *lgc_ephemeron_value(lgc_thread *thread, void *object)
{
    const struct reference *ephemeron = check_ephemeron(__func__, thread, object);
    return read_weakly(ephemeron, &ephemeron->value);
}

void lgc_ephemeron_set_value(lgc_thread *thread, void *object, const void *value)
{
    struct reference *ephemeron = check_ephemeron(__func__, thread, object);
    REQUIRE_VALUE(value);
    if (ephemeron->link == REFERENCE_CLEARED)
        return;
    lgc_will_change(thread, ephemeron);
    __atomic_store_n(&ephemeron->value, (uintptr_t)value, __ATOMIC_RELEASE);
}

lgc_queue *lgc_queue_new(lgc_thread *thread)
{
    CALLER(thread);
    return queue_new();
}

void lgc_queue_free(lgc_thread *thread, lgc_queue *queue)
{
    CALLER(thread);
    if (queue)
        queue_free(queue);
}

bool lgc_queue_register(lgc_thread *thread, lgc_queue *queue, void *object)
{
    CALLER(thread);
    REQUIRE(queue, "the queue is NULL");
    REQUIRE_OBJECT(object);
    return queue_register(queue, object);
}

void *lgc_queue_take(lgc_thread *thread, lgc_queue *queue)
{
    CALLER(thread);
    REQUIRE(queue, "the queue is NULL");
    char *object = queue_take(queue);
    if (UNLIKELY(snapshot.is_logging))
        snapshot_log_object(object);
    return object;
}

struct wait {
    lgc_queue *queue;
    uint64_t timeout_ns;
};

static void *wait_blocked(void *context)
{
    const struct wait *wait = context;
    return queue_wait(wait->queue, wait->timeout_ns) ? context : NULL;
}

bool lgc_queue_wait(lgc_thread *thread, lgc_queue *queue, uint64_t timeout_ns)
{
    struct precise_thread *self = CALLER(thread);
    REQUIRE(queue, "the queue is NULL");
    return mutator_run_blocked(&self->mutator, wait_blocked, &(struct wait){queue, timeout_ns}) != NULL;
}
