#include "jvm/walk/method.h"

#include "jvm/agent.h"
#include "jvm/hotspot/bitmap.h"
#include "jvm/hotspot/collector.h"
#include "jvm/hotspot/flags.h"
#include "jvm/hotspot/layout.h"
#include "jvm/hotspot/regions.h"
#include "jvm/walk/walker.h"
#include "os/agent/peek.h"

#include <stdio.h>

static const char *_Atomic why_not_walk = "the JVM has not started";

static PRINTF_LIKE(1) const char *reason(const char *format, ...)
{
    static char text[200];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text;
}

/* The tables say where things are, but not what a collection leaves behind, which changes between releases.
 */
static bool is_known_release(unsigned release)
{
    return release == 11 || release == 17 || release == 21 || release == 25;
}

static const char *find_obstacle(JNIEnv *jni, const char *missing)
{
    if (!jvm_collector.release)
        return "this JVM is not HotSpot";
    if (jvm_collector.kind == COLLECTOR_OTHER)
        return reason("the agent cannot walk the heap of %s", jvm_collector.family);
    if (!is_known_release(jvm_collector.release))
        return reason("the agent does not know the heap of JDK %u", jvm_collector.release);
    if (!jvm_collector.has_counters)
        return "the JVM was started with -XX:-UsePerfData";
    if (jvm_collector.kind == COLLECTOR_PARALLEL && flags_is_on("UseNUMA"))
        return "the agent cannot walk the heap of Parallel with -XX:+UseNUMA";
    missing = missing ?: layout_open(jni);
    if (missing)
        return reason("this JVM does not export %.*s", (int)strcspn(missing, "|"), missing);
    if (!os_peek_open())
        return "the system allows neither process_vm_readv nor /proc/self/mem";
    if (jvm_collector.kind == COLLECTOR_G1 && regions_may_keep_dead_objects() && !bitmap_open())
        return "G1's mark bitmap cannot be found";
    return walker_start() ? NULL : "the thread that walks the heap cannot be started";
}

void method_open(JNIEnv *jni, const char *missing)
{
    why_not_walk = find_obstacle(jni, missing);
}

const char *method_why_not_walk(void)
{
    return agent.options.census_method == METHOD_JVMTI ? "census-method is jvmti" : why_not_walk;
}

void method_distrust_walk(const char *reason)
{
    why_not_walk = reason;
}
