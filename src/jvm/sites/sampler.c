#include "jvm/sites/sampler.h"

#include "events/chance.h"
#include "jvm/java.h"
#include "jvm/service.h"
#include "jvm/sites/pace.h"
#include "os/lock.h"

enum {
    WAKING_LENGTH = SAMPLER_QUEUE_LENGTH / 8,
    /* While the service is busy the queue must not fill. So beyond this length, the chance to join it halves
     * with each step, and those that do weigh more. */
    THINNING_LENGTH = SAMPLER_QUEUE_LENGTH / 2,
    THINNING_STEP = 128,
};

/* Only one agent at a time can have it. */
static const jvmtiCapabilities sampling = {.can_generate_sampled_object_alloc_events = 1};

/* The lock is never held across a call into the JVM. */
static struct {
    struct lock lock;
    bool is_open;
    atomic_size_t count;
    struct sample *samples[SAMPLER_QUEUE_LENGTH];
} queue;

/* The JVM draws the distance to a thread's next sample just before it tells of the last. */
static __thread size_t drawn_interval_bytes;

static void enqueue(JNIEnv *jni, struct sample *sample)
{
    lock_acquire(&queue.lock);
    size_t count = queue.count;
    bool has_room = queue.is_open && count < SAMPLER_QUEUE_LENGTH;
    if (has_room)
        queue.samples[queue.count++] = sample;
    lock_release(&queue.lock);
    if (!has_room)
        sample_free(jni, sample);
    else if (count == WAKING_LENGTH)
        service_wake();
}

static void JNICALL on_sample(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jobject object, jclass class,
                              jlong bytes)
{
    (void)jvmti;
    (void)thread;
    size_t interval_bytes = drawn_interval_bytes ?: pace_interval_bytes();
    drawn_interval_bytes = pace_interval_bytes();
    if (service_is_calling() || (*jni)->ExceptionCheck(jni))
        return;
    size_t weight_bytes = chance_weight_bytes((size_t)bytes, interval_bytes);
    weight_bytes =
        sample_raffle(weight_bytes, weight_bytes << excess(queue.count, THINNING_LENGTH) / THINNING_STEP);
    if (!weight_bytes)
        return;
    uint64_t start_ns = pace_begin_work();
    struct sample *sample = sample_make(jni, object, class, (size_t)bytes, weight_bytes);
    if (sample)
        enqueue(jni, sample);
    pace_end_work(start_ns);
}

void sampler_add_callbacks(jvmtiEventCallbacks *callbacks)
{
    callbacks->SampledObjectAlloc = on_sample;
}

static void set_open(bool is_open)
{
    lock_acquire(&queue.lock);
    queue.is_open = is_open;
    lock_release(&queue.lock);
}

bool sampler_start(void)
{
    jvmtiEnv *jvmti = agent.jvmti;
    if ((*jvmti)->AddCapabilities(jvmti, &sampling) != JVMTI_ERROR_NONE)
        return false;
    pace_start();
    set_open(true);
    if (java_enable_event(JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, true))
        return true;
    sampler_stop();
    return false;
}

void sampler_stop(void)
{
    java_enable_event(JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, false);
    pace_stop();
    (*agent.jvmti)->RelinquishCapabilities(agent.jvmti, &sampling);
    set_open(false);
}

size_t sampler_take(struct sample *samples[SAMPLER_QUEUE_LENGTH])
{
    lock_acquire(&queue.lock);
    size_t count = atomic_exchange(&queue.count, 0);
    memcpy(samples, queue.samples, count * sizeof(struct sample *));
    lock_release(&queue.lock);
    return count;
}
