/* One sampled object. It has one owner at a time: its thread, the queue, and then the service. */
#pragma once

#include "jvm/sites/frames.h"

enum {
    /* As in the JVM's own recordings. */
    SAMPLE_MOST_FRAMES = 64
};

struct sample {
    struct site_sample shown;
    jweak object;
    uint64_t evacuations; /* when it was allocated */
    uint64_t stack_hash;  /* 0 without frames */
    bool is_truncated;
    size_t frame_count;
    struct frame *frames[]; /* its type's name follows */
};

/* Of an object that the calling thread has just allocated. NULL if there is no memory. */
struct sample *sample_make(JNIEnv *jni, jobject object, jclass class, size_t bytes, size_t weight_bytes);
void sample_free(JNIEnv *jni, struct sample *sample);

/* How many collections have emptied eden. */
uint64_t sample_evacuations_now(void);

/* Thins out without bias: a weight below the floor becomes either that or 0, and stays the same on average.
 */
size_t sample_raffle(size_t weight_bytes, size_t floor_bytes);
