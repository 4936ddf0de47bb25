#include "jvm/resources.h"

#include "jvm/hotspot/counters.h"
#include "jvm/hotspot/usage.h"
#include "jvm/java.h"
#include "jvm/pauses.h"
#include "jvm/recording.h"
#include "os/agent/load.h"
#include "os/resources.h"

/* Totals, of which an entry has the differences. */
struct reading {
    uint64_t time_ns;
    struct os_load load;
    uint64_t safepoints, safepoint_ticks, contended_monitors;
    struct pause_totals pauses;
};

/* Only for rounds of the service, but for the count of events. */
static struct {
    bool is_open, is_on, has_monitor_events;
    counter safepoints, safepoint_ticks, java_threads, contended_monitors;
    _Atomic uint64_t monitor_events;
    struct reading last;
} resources;

static void JNICALL on_contention(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jobject object)
{
    (void)jvmti;
    (void)jni;
    (void)thread;
    (void)object;
    atomic_fetch_add_explicit(&resources.monitor_events, 1, memory_order_relaxed);
}

static void add_callbacks(jvmtiEventCallbacks *callbacks)
{
    callbacks->MonitorContendedEnter = on_contention;
}

static struct reading read_now(void)
{
    return (struct reading){
        .time_ns = events_now_ns(),
        .load = os_load_now(),
        .safepoints = counter_value(resources.safepoints),
        .safepoint_ticks = counter_value(resources.safepoint_ticks),
        .contended_monitors = counter_value(resources.contended_monitors) + resources.monitor_events,
        .pauses = pauses_totals(),
    };
}

static void add_share(struct bytes *out, uint64_t part, uint64_t whole)
{
    if (whole)
        jfr_add_fraction(out, min_size(part, whole), whole);
    else
        jfr_add_no_fraction(out);
}

/* The numbers of threads are unsigned, so 0 stands for unknown. */
static void add_entry(struct bytes *out, const struct reading *last, const struct reading *now,
                      unsigned cpu_count)
{
    uint64_t duration_ns = now->time_ns - last->time_ns;
    struct usage usage = usage_now();
    size_t start = jfr_begin_record(out, JFR_RESOURCES);
    JFR_ADD(out, last->time_ns, duration_ns);
    add_share(out, excess(now->load.user_ns, last->load.user_ns), duration_ns * cpu_count);
    add_share(out, excess(now->load.system_ns, last->load.system_ns), duration_ns * cpu_count);
    add_share(out, excess(now->load.machine_busy_ticks, last->load.machine_busy_ticks),
              last->load.machine_ticks ? excess(now->load.machine_ticks, last->load.machine_ticks) : 0);
    JFR_ADD(out, now->load.resident_bytes ?: JFR_NO_LONG,
            usage.heap.capacity_bytes ? usage.heap.used_bytes : JFR_NO_LONG,
            usage.metaspace.used_bytes ?: JFR_NO_LONG, now->load.threads,
            counter_value(resources.java_threads),
            resources.safepoints ? now->safepoints - last->safepoints : JFR_NO_LONG,
            resources.safepoint_ticks ? counters_ticks_as_ns(now->safepoint_ticks - last->safepoint_ticks)
                                      : JFR_NO_LONG,
            now->pauses.collections - last->pauses.collections, now->pauses.pause_ns - last->pauses.pause_ns,
            resources.contended_monitors || resources.has_monitor_events
                ? now->contended_monitors - last->contended_monitors
                : JFR_NO_LONG);
    jfr_end_record(out, start);
}

static void record(void)
{
    struct reading now = read_now();
    unsigned cpu_count = os_cpu_count();
    agent_lock();
    if (recording_writer())
        add_entry(&recording_writer()->events, &resources.last, &now, cpu_count);
    agent_unlock();
    resources.last = now;
}

static void find_counters(void)
{
    resources.is_open = true;
    resources.safepoints = counters_find("sun.rt.safepoints");
    resources.safepoint_ticks = counters_find("sun.rt.safepointTime");
    resources.java_threads = counters_find("java.threads.live");
    resources.contended_monitors = counters_find("sun.rt._sync_ContendedLockAttempts");
}

/* The JVM posts one only once spinning has failed, and the thread is about to wait. */
static bool enable_monitor_events(bool is_enabled)
{
    if (is_enabled)
        (*agent.jvmti)->AddCapabilities(agent.jvmti, &(jvmtiCapabilities){.can_generate_monitor_events = 1});
    return java_enable_event(JVMTI_EVENT_MONITOR_CONTENDED_ENTER, is_enabled) && is_enabled;
}

static void review(JNIEnv *jni)
{
    (void)jni;
    if (resources.is_on == AGENT_WANTS(resources))
        return;
    if (!resources.is_open)
        find_counters();
    resources.is_on = !resources.is_on;
    if (resources.is_on)
        resources.last = read_now();
    else
        record();
    if (!resources.contended_monitors)
        resources.has_monitor_events = enable_monitor_events(resources.is_on);
}

static uint64_t tick(JNIEnv *jni)
{
    (void)jni;
    if (!resources.is_on)
        return 0;
    if (events_now_ns() - resources.last.time_ns >= agent.options.resource_interval_ns)
        record();
    return resources.last.time_ns + agent.options.resource_interval_ns;
}

void resources_record_now(void)
{
    if (resources.is_on)
        record();
}

static void finish(JNIEnv *jni)
{
    (void)jni;
    resources_record_now();
}

const struct duty resources_duty = {add_callbacks, review, tick, finish};
