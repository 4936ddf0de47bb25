#include "jvm/sites/frames.h"

#include "jvm/java.h"
#include "jvm/names.h"
#include "os/lock.h"

#include <stdlib.h>

enum {
    /* 16,384 frames, or some 4 MB once it is full. */
    CACHE_SETS = 4096,
    CACHE_WAYS = 4,
};

/* The lock is never held across a call into the JVM. */
static struct {
    struct lock lock;
    unsigned evictions;
    struct frame *sets[CACHE_SETS][CACHE_WAYS];
} cache;

static struct frame **set_for(jvmtiFrameInfo place)
{
    return cache
        .sets[frames_mix(frames_mix(0, (uintptr_t)place.method), (uint64_t)place.location) % CACHE_SETS];
}

static struct frame *hold_cached(jvmtiFrameInfo place)
{
    struct frame **set = set_for(place);
    for (size_t way = 0; way < CACHE_WAYS && set[way]; way++) {
        if (set[way]->place.method == place.method && set[way]->place.location == place.location) {
            atomic_fetch_add(&set[way]->references, 1);
            return set[way];
        }
    }
    return NULL;
}

static void add_to_cache(struct frame *frame)
{
    struct frame **set = set_for(frame->place);
    atomic_fetch_add(&frame->references, 1);
    lock_acquire(&cache.lock);
    size_t way = 0;
    while (way < CACHE_WAYS && set[way])
        way++;
    way = way < CACHE_WAYS ? way : cache.evictions++ % CACHE_WAYS;
    struct frame *evicted = set[way];
    set[way] = frame;
    lock_release(&cache.lock);
    frames_release(&evicted, 1);
}

/* Frees the JVM's text, and returns where the copy begins. */
static size_t move_text(struct bytes *texts, char *text, const char *fallback)
{
    size_t start = texts->count;
    names_add_text(texts, text ?: fallback, strlen(text ?: fallback));
    bytes_add_zeros(texts, 1);
    java_free(text);
    return start;
}

static struct frame *make(JNIEnv *jni, jvmtiFrameInfo place, struct bytes *texts)
{
    jvmtiEnv *jvmti = agent.jvmti;
    jclass class = NULL;
    char *name = NULL, *descriptor = NULL, *file = NULL;
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, place.method, &class) != JVMTI_ERROR_NONE)
        class = NULL;
    if (class && java_name_class(jni, class, texts)) {
        (*jvmti)->GetMethodName(jvmti, place.method, &name, &descriptor, NULL);
        (*jvmti)->GetSourceFileName(jvmti, class, &file);
    } else {
        bytes_clear(texts);
        move_text(texts, NULL, NAME_OF_OTHERS);
    }
    (*jni)->DeleteLocalRef(jni, class);
    size_t name_start = move_text(texts, name, "unknown");
    size_t descriptor_start = move_text(texts, descriptor, "()V");
    size_t file_start = move_text(texts, file, "");
    struct frame *frame = texts->has_failed ? NULL : malloc(sizeof *frame + texts->count);
    if (!frame)
        return NULL;
    memcpy(frame->texts, bytes_at(texts, 0), texts->count);
    atomic_init(&frame->references, 1);
    frame->place = place;
    frame->shown = (struct site_frame){.function = frame->texts + name_start,
                                       .file = frame->texts[file_start] ? frame->texts + file_start : NULL,
                                       .line = java_line_of(place),
                                       .java_class = frame->texts,
                                       .java_descriptor = frame->texts + descriptor_start};
    frame->hash = frames_mix(1, frame->shown.line);
    for (size_t index = 0; index < texts->count; index++)
        frame->hash = frames_mix(frame->hash, (uint8_t)frame->texts[index]);
    return frame;
}

bool frames_hold(JNIEnv *jni, const jvmtiFrameInfo *places, size_t count, struct frame **frames,
                 struct bytes *scratch)
{
    lock_acquire(&cache.lock);
    for (size_t index = 0; index < count; index++)
        frames[index] = hold_cached(places[index]);
    lock_release(&cache.lock);
    for (size_t index = 0; index < count; index++) {
        if (frames[index])
            continue;
        /* A recursion has the same place many times. */
        lock_acquire(&cache.lock);
        frames[index] = hold_cached(places[index]);
        lock_release(&cache.lock);
        if (frames[index])
            continue;
        frames[index] = make(jni, places[index], scratch);
        if (!frames[index]) {
            frames_release(frames, count);
            return false;
        }
        add_to_cache(frames[index]);
    }
    return true;
}

void frames_release(struct frame *const *frames, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (frames[index] && atomic_fetch_sub(&frames[index]->references, 1) == 1)
            free(frames[index]);
}

void frames_empty_cache(void)
{
    lock_acquire(&cache.lock);
    for (size_t set = 0; set < CACHE_SETS; set++)
        frames_release(cache.sets[set], CACHE_WAYS);
    memset(cache.sets, 0, sizeof cache.sets);
    lock_release(&cache.lock);
}
