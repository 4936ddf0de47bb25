/* Java frames, named while they are on a stack. Their classes cannot be unloaded then, and no method's ID is
 * given to the JVM later. Everything here is for any thread. */
#pragma once

#include "events/sites.h"
#include "formats/bytes.h"
#include "jvm/agent.h"

/* Constant but for its count. Samples share it, and so does a cache of a fixed size. */
struct frame {
    atomic_uint references;
    jvmtiFrameInfo place;
    uint64_t hash; /* of what is shown */
    struct site_frame shown;
    char texts[];
};

/* For places on the calling thread's stack. False if there is no memory; nothing is held then. */
bool frames_hold(JNIEnv *jni, const jvmtiFrameInfo *places, size_t count, struct frame **frames,
                 struct bytes *scratch);
void frames_release(struct frame *const *frames, size_t count);

void frames_empty_cache(void);

static inline uint64_t frames_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}
