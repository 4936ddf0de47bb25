/* The library's entry points. */
#include "events/events.h"
#include "jvm/hotspot/collector.h"
#include "jvm/hotspot/counters.h"
#include "jvm/hotspot/steps.h"
#include "jvm/hotspot/tables.h"
#include "jvm/hotspot/usage.h"
#include "jvm/java.h"
#include "jvm/recording.h"
#include "jvm/service.h"
#include "jvm/settings.h"
#include "jvm/walk/method.h"
#include "os/clock.h"

/* For a census that is under way. */
#define ATTACH_PATIENCE_NS (30 * NS_PER_S)

static bool has_started;

static void introduce(void)
{
    char *name = java_property("java.vm.name"), *version = java_property("java.vm.version"),
         *command = java_property("sun.java.command");
    agent_lock();
    recording_note_method(method_why_not_walk());
    recording_introduce(name ?: "unknown", version ?: "unknown", command ?: "");
    agent_unlock();
    java_free(name);
    java_free(version);
    java_free(command);
}

static void begin(JNIEnv *jni)
{
    jobject runtime = java_call_static(jni, "java/lang/Runtime", "getRuntime", "()Ljava/lang/Runtime;").l;
    java_open(jni);
    collector_open((size_t)java_call(jni, runtime, "java/lang/Runtime", "maxMemory", "()J").j);
    method_open(jni, usage_open());
    introduce();
    service_start(jni);
    has_started = true;
}

static void JNICALL on_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti;
    (void)thread;
    steps_start_over();
    begin(jni);
}

static void JNICALL on_death(jvmtiEnv *jvmti, JNIEnv *jni)
{
    (void)jvmti;
    service_finish(jni);
}

static bool apply(const char *text)
{
    struct options_error error;
    bool is_good = settings_apply(text ?: "", &error);
    if (!is_good)
        agent_say("%s", error.message);
    return is_good;
}

static bool load(JavaVM *vm, const char *text)
{
    jvmtiEnv *jvmti = NULL;
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11) != JNI_OK) {
        agent_say("this JVM lacks JVMTI 11; the agent needs JDK 11 or later");
        return false;
    }
    events_init();
    if (!apply(text)) {
        (*jvmti)->DisposeEnvironment(jvmti);
        return false;
    }
    agent.vm = vm;
    agent.jvmti = jvmti;
    tables_open((const void *)(*vm)->GetEnv);
    jvmtiEventCallbacks callbacks = {.VMInit = on_start, .VMDeath = on_death};
    service_add_callbacks(&callbacks);
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    java_enable_event(JVMTI_EVENT_VM_DEATH, true);
    return true;
}

/* A second -agentpath, as beside one in JAVA_TOOL_OPTIONS, adds its options to the first one's. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    (void)reserved;
    if (agent.jvmti)
        return apply(options) ? JNI_OK : JNI_ERR;
    if (!load(vm, options))
        return JNI_ERR;
    counters_insist();
    java_enable_event(JVMTI_EVENT_VM_INIT, true);
    return JNI_OK;
}

struct change {
    const char *text;
    bool is_made;
};

static void make_change(JNIEnv *jni, void *context)
{
    struct change *change = context;
    change->is_made = apply(change->text);
    service_review(jni);
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *options, void *reserved)
{
    (void)reserved;
    JNIEnv *jni = NULL;
    if ((*vm)->GetEnv(vm, (void **)&jni, JNI_VERSION_1_8) != JNI_OK)
        return JNI_ERR;
    if (agent.jvmti) {
        struct change change = {options, false};
        if (!has_started || !service_interpose(jni, make_change, &change, ATTACH_PATIENCE_NS))
            agent_say("the agent is already loaded, and busy; try again");
        return change.is_made ? JNI_OK : JNI_ERR;
    }
    if (!load(vm, options))
        return JNI_ERR;
    begin(jni);
    return JNI_OK;
}
