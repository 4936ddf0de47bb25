#include "jvm/service.h"

#include "jvm/census/alerts.h"
#include "jvm/census/triggers.h"
#include "jvm/commands.h"
#include "jvm/cycles.h"
#include "jvm/incident/deadlock.h"
#include "jvm/incident/exhaustion.h"
#include "jvm/java.h"
#include "jvm/live.h"
#include "jvm/pauses.h"
#include "jvm/recording.h"
#include "jvm/resources.h"
#include "jvm/sites/sites.h"
#include "os/clock.h"
#include "os/shared_memory.h"

#include <pthread.h>

/* How far the file and the live figures may lag. */
#define TICK_NS (200 * NS_PER_MS)
/* For a census or an archive that is under way when the JVM ends. */
#define EXIT_PATIENCE_NS (60 * NS_PER_S)

enum {
    LOCAL_REFERENCES = 64
};

static const struct duty *const duties[] = {&pauses_duty, &exhaustion_duty, &triggers_duty, &deadlock_duty,
                                            &alerts_duty, &sites_duty,      &resources_duty};

#define FOR_EACH_DUTY(duty)                                                                                  \
    for (const struct duty *const *(duty) = duties; (duty) < duties + sizeof duties / sizeof *duties;        \
         (duty)++)

static struct {
    /* Held for each round, by whichever thread does it. */
    pthread_mutex_t round;
    struct live_page *page;
    atomic_uint own_doorbell; /* without a page */
    atomic_uint *doorbell;
    atomic_bool is_running;
} service = {.round = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, .doorbell = &service.own_doorbell};

static __thread unsigned rounds_entered;

void service_add_callbacks(jvmtiEventCallbacks *callbacks)
{
    FOR_EACH_DUTY (duty)
        if ((*duty)->add_callbacks)
            (*duty)->add_callbacks(callbacks);
}

static void publish(void)
{
    agent_lock();
    cycles_record();
    recording_flush();
    live_publish();
    agent_unlock();
}

static void review(JNIEnv *jni, void *unused)
{
    (void)unused;
    FOR_EACH_DUTY (duty)
        if ((*duty)->review)
            (*duty)->review(jni);
}

void service_review(JNIEnv *jni)
{
    review(jni, NULL);
}

static void run_commands(JNIEnv *jni)
{
    for (int served = 0; service.page && served < LIVE_COMMAND_SLOTS; served++) {
        struct live_command *command = live_page_oldest_command(service.page);
        if (!command)
            return;
        if (!live_command_begin(command))
            continue;
        bool is_done = commands_run(jni, command);
        publish();
        live_command_end(command, is_done);
    }
}

static void do_round(JNIEnv *jni, void *context)
{
    uint64_t *due_ns = context;
    publish();
    run_commands(jni);
    FOR_EACH_DUTY (duty)
        if ((*duty)->tick && AGENT_WANTS(agent))
            *due_ns = min_size(*due_ns, (*duty)->tick(jni) ?: UINT64_MAX);
    agent_lock();
    recording_flush();
    agent_unlock();
}

bool service_interpose(JNIEnv *jni, void (*work)(JNIEnv *jni, void *context), void *context,
                       uint64_t patience_ns)
{
    uint64_t end_ns = os_now_ns() + patience_ns;
    if (pthread_mutex_clocklock(&service.round, CLOCK_MONOTONIC,
                                &(struct timespec){end_ns / NS_PER_S, end_ns % NS_PER_S}) != 0)
        return false;
    bool may_work = !atomic_load(&agent.is_ending);
    if (may_work) {
        bool has_frame = (*jni)->PushLocalFrame(jni, LOCAL_REFERENCES) == JNI_OK;
        java_has_failed(jni);
        rounds_entered++;
        work(jni, context);
        rounds_entered--;
        if (has_frame)
            (*jni)->PopLocalFrame(jni, NULL);
    }
    pthread_mutex_unlock(&service.round);
    return may_work;
}

static void JNICALL serve(jvmtiEnv *jvmti, JNIEnv *jni, void *unused)
{
    (void)jvmti;
    (void)unused;
    while (!atomic_load(&agent.is_ending)) {
        atomic_store(service.doorbell, 0);
        uint64_t due_ns = events_now_ns() + TICK_NS;
        service_interpose(jni, do_round, &due_ns, EXIT_PATIENCE_NS);
        os_shared_wait(service.doorbell, 0, max_size(excess(due_ns, events_now_ns()), NS_PER_MS));
    }
}

/* In the system's group, where the program does not count it among its own. */
static bool start_thread(JNIEnv *jni)
{
    jvmtiEnv *jvmti = agent.jvmti;
    jint count = 0;
    jthreadGroup *groups = NULL;
    jclass class = java_class(jni, "java/lang/Thread");
    jstring name = java_string(jni, "lucidgc");
    jmethodID make =
        class ? (*jni)->GetMethodID(jni, class, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
              : NULL;
    if (java_has_failed(jni) || !make || !name ||
        (*jvmti)->GetTopThreadGroups(jvmti, &count, &groups) != JVMTI_ERROR_NONE)
        return false;
    jthread thread = (*jni)->NewObject(jni, class, make, count ? groups[0] : NULL, name);
    java_free(groups);
    return !java_has_failed(jni) && (*jvmti)->RunAgentThread(jvmti, thread, serve, NULL,
                                                             JVMTI_THREAD_NORM_PRIORITY) == JVMTI_ERROR_NONE;
}

void service_start(JNIEnv *jni)
{
    agent_lock();
    service.page = live_open();
    agent_unlock();
    if (service.page)
        service.doorbell = &service.page->doorbell;
    service_interpose(jni, review, NULL, EXIT_PATIENCE_NS);
    service.is_running = start_thread(jni);
    if (!service.is_running)
        agent_say("cannot start the agent's thread; timers, commands and incidents will not work");
}

void service_wake(void)
{
    atomic_store(service.doorbell, 1);
    os_shared_wake(service.doorbell);
}

bool service_is_running(void)
{
    return service.is_running;
}

bool service_is_calling(void)
{
    return rounds_entered != 0;
}

static void finish_duties(JNIEnv *jni, void *unused)
{
    (void)unused;
    FOR_EACH_DUTY (duty)
        if ((*duty)->finish)
            (*duty)->finish(jni);
    atomic_store(&agent.is_ending, true);
}

/* A concurrent collector's threads have stopped at exit, so a collection that waits for them never ends. */
static bool is_round_stuck(void)
{
    return (java_is_collecting() && jvm_collector.kind == COLLECTOR_OTHER) || java_is_locked_out();
}

void service_finish(JNIEnv *jni)
{
    for (uint64_t end_ns = events_now_ns() + EXIT_PATIENCE_NS;
         !atomic_load(&agent.is_ending) && events_now_ns() < end_ns;)
        if (!service_interpose(jni, finish_duties, NULL, TICK_NS) && is_round_stuck())
            break;
    atomic_store(&agent.is_ending, true);
    agent_lock();
    cycles_record();
    recording_finish();
    agent_unlock();
    service_wake();
}
