/* The JVM's own search stops the program and loads classes, so it is asked only if two threads are stuck. */
#include "jvm/incident/deadlock.h"

#include "events/events.h"
#include "jvm/incident/archive.h"
#include "jvm/incident/rate.h"
#include "jvm/java.h"
#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>

#define THREAD_BEAN "java/lang/management/ThreadMXBean"
#define SYNCHRONIZER "java/util/concurrent/locks/AbstractOwnableSynchronizer"
/* The search also finds threads that would give up, so it must find the same ones again after so long. */
#define CONFIRMATION_NS NS_PER_S

/* Threads' IDs, in order. */
struct thread_set {
    jlong *ids;
    size_t count;
};

static struct {
    uint64_t last_look_ns;
    struct thread_set suspected, reported;
} deadlock;

static struct {
    jclass synchronizer;
    jfieldID blocker, owner;
} fields;

static bool waits_for_an_owner(JNIEnv *jni, jthread thread)
{
    static const jint parked = JVMTI_THREAD_STATE_PARKED | JVMTI_THREAD_STATE_WAITING_INDEFINITELY;
    jint state = 0;
    (*agent.jvmti)->GetThreadState(agent.jvmti, thread, &state);
    if ((state & parked) != parked || !fields.blocker || !fields.owner)
        return state & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER;
    jobject blocker = (*jni)->GetObjectField(jni, thread, fields.blocker);
    jobject owner = blocker && (*jni)->IsInstanceOf(jni, blocker, fields.synchronizer)
                        ? (*jni)->GetObjectField(jni, blocker, fields.owner)
                        : NULL;
    (*jni)->DeleteLocalRef(jni, blocker);
    (*jni)->DeleteLocalRef(jni, owner);
    return owner != NULL;
}

static bool are_two_stuck(JNIEnv *jni)
{
    jint count = 0, stuck = 0;
    jthread *threads = NULL;
    if ((*agent.jvmti)->GetAllThreads(agent.jvmti, &count, &threads) != JVMTI_ERROR_NONE)
        return false;
    java_expect_references(jni, count);
    for (jint index = 0; index < count; index++) {
        stuck += stuck < 2 && waits_for_an_owner(jni, threads[index]);
        (*jni)->DeleteLocalRef(jni, threads[index]);
    }
    java_free(threads);
    return stuck == 2;
}

static int by_id(const void *left, const void *right)
{
    jlong first = *(const jlong *)left, second = *(const jlong *)right;
    return (first > second) - (first < second);
}

static struct thread_set search(JNIEnv *jni)
{
    jobject bean = java_call_static(jni, "java/lang/management/ManagementFactory", "getThreadMXBean",
                                    "()L" THREAD_BEAN ";")
                       .l;
    jlongArray found = java_call(jni, bean, THREAD_BEAN, "findDeadlockedThreads", "()[J").l;
    jsize count = found ? (*jni)->GetArrayLength(jni, found) : 0;
    jlong *ids = count ? calloc((size_t)count, sizeof *ids) : NULL;
    if (!ids)
        return (struct thread_set){0};
    (*jni)->GetLongArrayRegion(jni, found, 0, count, ids);
    java_has_failed(jni);
    qsort(ids, (size_t)count, sizeof *ids, by_id);
    return (struct thread_set){ids, (size_t)count};
}

static bool contains(struct thread_set set, jlong id)
{
    return set.count && bsearch(&id, set.ids, set.count, sizeof id, by_id);
}

static void replace(struct thread_set *set, struct thread_set other)
{
    free(set->ids);
    *set = other;
}

static void look(JNIEnv *jni)
{
    struct thread_set found = are_two_stuck(jni) ? search(jni) : (struct thread_set){0};
    size_t new_count = 0, confirmed_count = 0;
    for (size_t index = 0; index < found.count; index++)
        if (!contains(deadlock.reported, found.ids[index])) {
            new_count++;
            confirmed_count += contains(deadlock.suspected, found.ids[index]);
        }
    /* Fewer are not a deadlock of their own, but have run into the old one. */
    if (new_count >= 2 && confirmed_count < 2) {
        replace(&deadlock.suspected, found);
        return;
    }
    replace(&deadlock.suspected, (struct thread_set){0});
    struct incident incident = {.kind = INCIDENT_DEADLOCK};
    if (new_count < 2 || !rate_admit(&incident)) {
        free(found.ids);
        return;
    }
    replace(&deadlock.reported, found);
    (void)snprintf(incident.detail, sizeof incident.detail, "%zu threads wait for each other", found.count);
    archive_write_and_say(jni, &incident);
}

static uint64_t due_ns(void)
{
    uint64_t interval_ns = agent.options.deadlock_interval_ns;
    return deadlock.last_look_ns + (deadlock.suspected.count ? CONFIRMATION_NS : interval_ns);
}

static uint64_t tick(JNIEnv *jni)
{
    if (!AGENT_WANTS(on_deadlock))
        return 0;
    if (events_now_ns() >= due_ns()) {
        look(jni);
        deadlock.last_look_ns = events_now_ns();
    }
    return due_ns();
}

/* Finding a class takes room in the heap, and at the first look there may be none. */
static void review(JNIEnv *jni)
{
    if (fields.synchronizer || !AGENT_WANTS(on_deadlock))
        return;
    fields.synchronizer = (*jni)->NewGlobalRef(jni, java_class(jni, SYNCHRONIZER));
    fields.blocker = java_field(jni, "java/lang/Thread", "parkBlocker", "Ljava/lang/Object;");
    fields.owner = java_field(jni, SYNCHRONIZER, "exclusiveOwnerThread", "Ljava/lang/Thread;");
}

const struct duty deadlock_duty = {.review = review, .tick = tick};
