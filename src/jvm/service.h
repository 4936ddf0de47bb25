/* The agent's Java thread. It runs commands and timers, and makes every call that may wait for the JVM. */
#pragma once

#include "jvm/agent.h"

void service_add_callbacks(jvmtiEventCallbacks *callbacks);

/* Once the JVM has started. Reviews the duties before it returns. */
void service_start(JNIEnv *jni);

/* Makes it tick now. From any thread, and in a pause. */
void service_wake(void);
bool service_is_running(void);
bool service_is_calling(void);

/* Runs `work` on the calling thread, between two of the service thread's rounds. False if the JVM has ended,
 * or no round ends within `patience_ns`. */
bool service_interpose(JNIEnv *jni, void (*work)(JNIEnv *jni, void *context), void *context,
                       uint64_t patience_ns);

/* After the options have changed. Within a round. */
void service_review(JNIEnv *jni);

/* Finishes the duties and the recording, once. From any Java thread, also within a round. */
void service_finish(JNIEnv *jni);
