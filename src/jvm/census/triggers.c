#include "jvm/census/triggers.h"

#include "jvm/census/census.h"
#include "jvm/census/iteration.h"
#include "jvm/java.h"
#include "jvm/pauses.h"
#include "jvm/recording.h"
#include "jvm/service.h"
#include "jvm/walk/method.h"
#include "jvm/walk/walker.h"

enum {
    /* The second makes any pause wait for it, but a collection of the program's can still overtake it. */
    MOST_ATTEMPTS = 4
};

static struct {
    atomic_bool is_signalled;
    uint64_t interval_ns, attempt_ns;
    const char *said_reason;
} triggers;

enum walk_outcome {
    WALK_SERVED,
    WALK_FAILED,
    WALK_PUT_OFF,
};

static enum walk_outcome take_by_walking(enum census_trigger trigger, bool wants_holders)
{
    enum walk_outcome outcome = WALK_FAILED;
    walker_open_request(trigger, wants_holders);
    for (int attempt = 0; outcome == WALK_FAILED && attempt < MOST_ATTEMPTS && !method_why_not_walk();
         attempt++)
        outcome = !java_collect() ? WALK_PUT_OFF : walker_await_request() ? WALK_SERVED : WALK_FAILED;
    walker_close_request();
    return outcome;
}

/* Without a collection JVMTI would count dead objects too. Only for an incident is that better than nothing.
 */
static const char *take(JNIEnv *jni, enum census_trigger trigger, bool wants_holders)
{
    enum walk_outcome outcome = method_why_not_walk() ? WALK_FAILED : take_by_walking(trigger, wants_holders);
    if (outcome == WALK_PUT_OFF && trigger != TRIGGER_INCIDENT) {
        static const char reason[] = "JNI's critical regions kept the JVM from collecting";
        census_discard(pauses_last().id, reason);
        return reason;
    }
    bool is_taken = outcome == WALK_SERVED || iteration_take_census(jni, trigger, wants_holders);
    return is_taken ? NULL : "the JVM does not let its heap be counted now";
}

const char *triggers_take_census(JNIEnv *jni, enum census_trigger trigger, bool wants_holders)
{
    const char *refusal = take(jni, trigger, wants_holders);
    triggers.attempt_ns = events_now_ns();
    return refusal;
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
