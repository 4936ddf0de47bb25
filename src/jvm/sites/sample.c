#include "jvm/sites/sample.h"

#include "events/chance.h"
#include "events/events.h"
#include "jvm/hotspot/collector.h"
#include "jvm/java.h"
#include "os/lock.h"
#include "os/thread.h"

#include <stdlib.h>

enum {
    SCRATCHES = 8
};

/* A new buffer for names would cost two system calls, so a few are kept. */
static struct scratch {
    struct lock lock;
    struct bytes bytes;
} scratches[SCRATCHES];

static bool add_stack(JNIEnv *jni, struct sample *sample, const jvmtiFrameInfo *places, struct bytes *scratch)
{
    if (!frames_hold(jni, places, sample->frame_count, sample->frames, scratch))
        return false;
    sample->stack_hash = sample->is_truncated;
    for (size_t index = 0; index < sample->frame_count; index++)
        sample->stack_hash = frames_mix(sample->stack_hash, sample->frames[index]->hash);
    return true;
}

static struct sample *describe(JNIEnv *jni, jclass class, struct bytes *scratch)
{
    jvmtiFrameInfo places[SAMPLE_MOST_FRAMES + 1];
    jint depth = 0;
    if ((*agent.jvmti)->GetStackTrace(agent.jvmti, NULL, 0, SAMPLE_MOST_FRAMES + 1, places, &depth) !=
        JVMTI_ERROR_NONE)
        depth = 0;
    size_t count = min_size((size_t)depth, SAMPLE_MOST_FRAMES);
    struct sample *sample = java_name_class(jni, class, scratch)
                                ? malloc(sizeof *sample + count * sizeof(struct frame *) + scratch->count)
                                : NULL;
    if (!sample)
        return NULL;
    *sample = (struct sample){.is_truncated = depth > SAMPLE_MOST_FRAMES, .frame_count = count};
    sample->shown.type = memcpy(sample->frames + count, bytes_at(scratch, 0), scratch->count);
    if (add_stack(jni, sample, places, scratch))
        return sample;
    free(sample);
    return NULL;
}

static struct sample *describe_with_scratch(JNIEnv *jni, jclass class)
{
    for (struct scratch *each = scratches; each < scratches + SCRATCHES; each++) {
        if (lock_try(&each->lock)) {
            struct sample *sample = describe(jni, class, &each->bytes);
            lock_release(&each->lock);
            return sample;
        }
    }
    struct bytes own = {0};
    struct sample *sample = describe(jni, class, &own);
    bytes_free(&own);
    return sample;
}

struct sample *sample_make(JNIEnv *jni, jobject object, jclass class, size_t bytes, size_t weight_bytes)
{
    uint64_t time_ns = events_now_ns(), evacuations = sample_evacuations_now();
    struct sample *sample = describe_with_scratch(jni, class);
    if (!sample)
        return NULL;
    sample->shown.time_ns = time_ns;
    sample->shown.bytes = bytes;
    sample->shown.weight_bytes = weight_bytes;
    sample->shown.thread_id = os_thread_id();
    sample->evacuations = evacuations;
    sample->object = (*jni)->NewWeakGlobalRef(jni, object);
    if (!sample->object)
        java_has_failed(jni);
    return sample;
}

void sample_free(JNIEnv *jni, struct sample *sample)
{
    if (sample->object)
        (*jni)->DeleteWeakGlobalRef(jni, sample->object);
    frames_release(sample->frames, sample->frame_count);
    free(sample);
}

uint64_t sample_evacuations_now(void)
{
    struct collection_counts counts = collector_counts();
    return counts.of[COLLECTION_YOUNG] + counts.of[COLLECTION_FULL];
}

size_t sample_raffle(size_t weight_bytes, size_t floor_bytes)
{
    static _Atomic uint64_t draws;
    if (weight_bytes >= floor_bytes)
        return weight_bytes;
    uint64_t state = ++draws;
    return chance_next(&state) % floor_bytes < weight_bytes ? floor_bytes : 0;
}
