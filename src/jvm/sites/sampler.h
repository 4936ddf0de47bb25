/* JVMTI's sampling of allocations, and the queue from the program's threads to the service. */
#pragma once

#include "jvm/sites/sample.h"

enum {
    SAMPLER_QUEUE_LENGTH = 4096
};

void sampler_add_callbacks(jvmtiEventCallbacks *callbacks);

/* The rest is for rounds of the service. */

/* False if the JVM refuses. */
bool sampler_start(void);
/* Nothing joins the queue after this. */
void sampler_stop(void);

/* Empties the queue, and returns the count. */
size_t sampler_take(struct sample *samples[SAMPLER_QUEUE_LENGTH]);
