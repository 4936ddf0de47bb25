/* The samples whose objects are followed until they die. Only for rounds of the service. */
#pragma once

#include "jvm/sites/sample.h"

enum {
    /* Each has a weak reference, which every pause looks at. */
    MOST_FOLLOWED = 4096
};

struct followed {
    size_t count;
    struct sample *samples[MOST_FOLLOWED]; /* their order is free */
    size_t floor_bytes;                    /* of the weight of those that join */
    uint64_t swept_collections;
};

/* Takes the sample over. */
void followed_add(JNIEnv *jni, struct followed *followed, struct sample *sample);

/* Drops those whose objects a collection has found dead. The second looks only if there has been a pause. */
void followed_sweep(JNIEnv *jni, struct followed *followed);
void followed_sweep_if_due(JNIEnv *jni, struct followed *followed);

void followed_clear(JNIEnv *jni, struct followed *followed);
