/* What all parts of the HotSpot agent share. docs/jvm-internals.md says how they fit together. */
#pragma once

#include "options/agent/options.h"
#include "os/compiler.h"

#include <jvmti.h>
#include <stdatomic.h>

struct agent {
    JavaVM *vm;
    jvmtiEnv *jvmti;
    /* Changed only in a round of the service, with the lock. Outside one it takes the lock to read a text. */
    struct agent_options options;
    atomic_bool is_ending;
};

INTERNAL struct agent agent;

/* Guards the recording, the last census and the live figures. Its holder calls neither JNI nor JVMTI, and so
 * never waits for a pause to end. Nothing takes it in a pause. It does not nest. */
void agent_lock(void);
void agent_unlock(void);

/* Whether a switch of the options is on, and the agent as a whole too. From any thread. */
#define AGENT_WANTS(option)                                                                                  \
    (__atomic_load_n(&agent.options.agent, __ATOMIC_RELAXED) &&                                              \
     __atomic_load_n(&agent.options.option, __ATOMIC_RELAXED))

/* One line on standard error. */
void agent_say(const char *format, ...) PRINTF_LIKE(1);

/* A part of the agent. Each member may be NULL. Those that take `jni` are called one at a time, and their
 * local references are freed for them. */
struct duty {
    /* When the library is loaded, perhaps before the JVM has started. */
    void (*add_callbacks)(jvmtiEventCallbacks *callbacks);
    /* Once the JVM has started, and whenever the options have changed. Turns events on and off. */
    void (*review)(JNIEnv *jni);
    /* On the service thread, five times a second and when it is woken, unless the agent is off. Returns when
     * it is next due by events_now_ns, if that may be sooner, or else 0. */
    uint64_t (*tick)(JNIEnv *jni);
    /* When the JVM ends, before the recording does. */
    void (*finish)(JNIEnv *jni);
};
