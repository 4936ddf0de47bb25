#include "jvm/census/triggers.h"

#include "jvm/census/census.h"
#include "jvm/census/iteration.h"
#include "jvm/java.h"
#include "jvm/recording.h"
#include "jvm/service.h"
#include "jvm/walk/method.h"
#include "jvm/walk/walker.h"

enum {
    /* The second makes any pause wait for it. JNI's critical regions can still put a collection off. */
    MOST_ATTEMPTS = 4
};

static struct {
    atomic_bool is_signalled;
    uint64_t interval_ns, attempt_ns;
    const char *said_reason;
} triggers;

static bool take_by_walking(enum census_trigger trigger, bool wants_holders)
{
    bool is_served = false;
    walker_open_request(trigger, wants_holders);
    for (int attempt = 0; !is_served && attempt < MOST_ATTEMPTS && !method_why_not_walk(); attempt++) {
        java_collect();
        is_served = walker_await_request();
    }
    walker_close_request();
    return is_served;
}

const char *triggers_take_census(JNIEnv *jni, enum census_trigger trigger, bool wants_holders)
{
    bool is_taken = !method_why_not_walk() && take_by_walking(trigger, wants_holders);
    if (!is_taken)
        is_taken = iteration_take_census(jni, trigger, wants_holders);
    triggers.attempt_ns = events_now_ns();
    return is_taken ? NULL : "the JVM does not let its heap be counted now";
}

static void JNICALL on_dump_request(jvmtiEnv *jvmti)
{
    (void)jvmti;
    atomic_store(&triggers.is_signalled, true);
    service_wake();
}

static void add_callbacks(jvmtiEventCallbacks *callbacks)
{
    callbacks->DataDumpRequest = on_dump_request;
}

static void review_method(void)
{
    const char *reason = method_why_not_walk();
    if (reason == triggers.said_reason)
        return;
    triggers.said_reason = reason;
    agent_lock();
    recording_note_method(reason);
    agent_unlock();
    if (reason && agent.options.census_method != METHOD_JVMTI)
        agent_say(
            "%s, so censuses use JVMTI's iteration, which stops the program; they are taken only on request "
            "or by census-interval",
            reason);
}

static void review(JNIEnv *jni)
{
    (void)jni;
    uint64_t interval_ns = AGENT_WANTS(agent) ? agent.options.census_interval_ns : 0;
    if (interval_ns != triggers.interval_ns)
        triggers.attempt_ns = events_now_ns();
    triggers.interval_ns = interval_ns;
    java_enable_event(JVMTI_EVENT_DATA_DUMP_REQUEST, AGENT_WANTS(census_on_signal));
    review_method();
}

static uint64_t timer_due_ns(void)
{
    return triggers.interval_ns ? max_size(triggers.attempt_ns, census_last_ns()) + triggers.interval_ns : 0;
}

static uint64_t tick(JNIEnv *jni)
{
    review_method();
    if (atomic_exchange(&triggers.is_signalled, false) && AGENT_WANTS(census_on_signal))
        triggers_take_census(jni, TRIGGER_SIGNAL, false);
    if (triggers.interval_ns && events_now_ns() >= timer_due_ns())
        triggers_take_census(jni, TRIGGER_TIMER, false);
    return timer_due_ns();
}

static void finish(JNIEnv *jni)
{
    (void)jni;
    walker_finish();
}

const struct duty triggers_duty = {add_callbacks, review, tick, finish};
