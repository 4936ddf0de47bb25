/* Threads that fail wait for the archive, since their unwinding may drop what has filled the heap. The
 * service thread writes it, because theirs may have little stack left, or be loading a class. */
#include "jvm/incident/exhaustion.h"

#include "events/events.h"
#include "jvm/hotspot/flag_list.h"
#include "jvm/hotspot/flags.h"
#include "jvm/incident/archive.h"
#include "jvm/incident/rate.h"
#include "jvm/incident/threads.h"
#include "jvm/java.h"
#include "jvm/service.h"
#include "os/clock.h"
#include "os/lock.h"
#include "os/output.h"

#include <stdio.h>
#include <unistd.h>

/* For a full collection and a census of a very large heap. */
#define PATIENCE_NS (120 * NS_PER_S)

enum {
    /* HotSpot's, under -XX:+ExitOnOutOfMemoryError. */
    EXIT_STATUS = 3
};

/* A failing thread takes a free one, fills it in and makes it ready. The service frees it. */
enum slot_state {
    SLOT_FREE,
    SLOT_TAKEN,
    SLOT_READY,
};

static struct {
    struct lock lock; /* for taking a slot */
    struct slot {
        _Atomic enum slot_state state;
        struct incident incident;
    } slots[INCIDENT_THREADS + 1];
    atomic_uint archives; /* a futex */
    /* Of all waiting, so that a service that is stuck delays the program once and not at every failure. */
    _Atomic uint64_t end_ns;
    /* The JVM would exit before it tells us, so its flag is cleared and the agent exits in its place. */
    bool *_Atomic exit_flag;
    atomic_bool is_exiting;
} exhaustion;

static enum incident_kind kind_of(jint flags, const char *description)
{
    if (flags & JVMTI_RESOURCE_EXHAUSTED_THREADS)
        return INCIDENT_THREADS;
    bool is_metaspace = strstr(description, "Metaspace") || strstr(description, "class space");
    return is_metaspace ? INCIDENT_METASPACE : INCIDENT_HEAP;
}

static void submit(JNIEnv *jni, enum incident_kind kind, const char *description)
{
    struct slot *slot = &exhaustion.slots[kind];
    lock_acquire(&exhaustion.lock);
    bool is_ours = false;
    if (slot->state == SLOT_FREE) {
        slot->incident = (struct incident){.kind = kind};
        is_ours = rate_admit(&slot->incident);
        if (is_ours)
            exhaustion.end_ns = slot->incident.time_ns + PATIENCE_NS;
        slot->state = is_ours ? SLOT_TAKEN : SLOT_FREE;
    }
    lock_release(&exhaustion.lock);
    if (!is_ours)
        return;
    (void)snprintf(slot->incident.detail, INCIDENT_DETAIL_BYTES, "%s", description);
    threads_describe_current(jni, &slot->incident.thread);
    slot->state = SLOT_READY;
    service_wake();
}

static bool is_any_under_way(void)
{
    for (enum incident_kind kind = 0; kind <= INCIDENT_THREADS; kind++)
        if (exhaustion.slots[kind].state != SLOT_FREE)
            return true;
    return false;
}

static void await_archives(void)
{
    for (;;) {
        unsigned seen = atomic_load(&exhaustion.archives);
        if (!is_any_under_way() || !AGENT_WANTS(agent) || atomic_load(&agent.is_ending) ||
            events_now_ns() >= exhaustion.end_ns || java_is_locked_out())
            return;
        os_wait(&exhaustion.archives, seen, NS_PER_S);
    }
}

/* As the JVM does: with its words, and without shutdown hooks. */
static _Noreturn void exit_for(JNIEnv *jni, const char *description)
{
    while (atomic_exchange(&exhaustion.is_exiting, true))
        os_sleep(NS_PER_S);
    service_finish(jni);
    os_print(flags_is_on("DisplayVMOutputToStderr") ? OS_STANDARD_ERROR : OS_STANDARD_OUTPUT,
             "Terminating due to java.lang.OutOfMemoryError: %s\n", description);
    os_exit_now(EXIT_STATUS);
}

static void JNICALL on_exhaustion(jvmtiEnv *jvmti, JNIEnv *jni, jint flags, const void *reserved,
                                  const char *text)
{
    (void)jvmti;
    (void)reserved;
    const char *description = text ?: "";
    enum incident_kind kind = kind_of(flags, description);
    /* The agent's own failure is not the program's. */
    if (service_is_calling())
        return;
    if (service_is_running() && (kind == INCIDENT_THREADS ? AGENT_WANTS(on_threads) : AGENT_WANTS(on_oom))) {
        submit(jni, kind, description);
        await_archives();
    }
    if (exhaustion.exit_flag && incident_is_out_of_memory(kind))
        exit_for(jni, description);
}

static void add_callbacks(jvmtiEventCallbacks *callbacks)
{
    callbacks->ResourceExhausted = on_exhaustion;
}

static void serve_slots(JNIEnv *jni)
{
    for (enum incident_kind kind = 0; kind <= INCIDENT_THREADS; kind++) {
        struct slot *slot = &exhaustion.slots[kind];
        if (slot->state != SLOT_READY)
            continue;
        if (AGENT_WANTS(agent))
            archive_write_and_say(jni, &slot->incident);
        bytes_free(&slot->incident.thread);
        slot->state = SLOT_FREE;
        atomic_fetch_add(&exhaustion.archives, 1);
        os_wake(&exhaustion.archives, INT_MAX);
    }
}

/* Once the flag has been cleared the event stays on, because the JVM looks at the flag for its first failure
 * alone. */
static void review(JNIEnv *jni)
{
    bool wants_event = AGENT_WANTS(on_oom) || AGENT_WANTS(on_threads) || exhaustion.exit_flag;
    (*agent.jvmti)
        ->AddCapabilities(agent.jvmti,
                          &(jvmtiCapabilities){.can_generate_resource_exhaustion_heap_events = 1,
                                               .can_generate_resource_exhaustion_threads_events = 1});
    if (java_enable_event(JVMTI_EVENT_RESOURCE_EXHAUSTED, wants_event) && AGENT_WANTS(on_oom) &&
        flags_is_on("ExitOnOutOfMemoryError"))
        exhaustion.exit_flag = flags_address("ExitOnOutOfMemoryError");
    flag_list_note_borrowed(exhaustion.exit_flag);
    if (exhaustion.exit_flag)
        *exhaustion.exit_flag = !AGENT_WANTS(on_oom);
    serve_slots(jni);
}

static uint64_t tick(JNIEnv *jni)
{
    serve_slots(jni);
    return 0;
}

static void finish(JNIEnv *jni)
{
    serve_slots(jni);
    if (exhaustion.exit_flag)
        *exhaustion.exit_flag = true;
}

const struct duty exhaustion_duty = {add_callbacks, review, tick, finish};
