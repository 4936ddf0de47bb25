#include "jvm/unannounced.h"

#include "jvm/java.h"
#include "os/clock.h"

#define FACTORY "java/lang/management/ManagementFactory"
#define COLLECTOR_BEAN "com/sun/management/GarbageCollectorMXBean"
#define GC_INFO "com/sun/management/GcInfo"
#define MEMORY_USAGE "java/lang/management/MemoryUsage"

/* Of Serial and Parallel, in the order of enum heap_part. */
static const char pool_names[][PART_SMALL + 1][sizeof "PS Survivor Space"] = {
    [COLLECTOR_SERIAL] = {"Eden Space", "Survivor Space", "Tenured Gen"},
    [COLLECTOR_PARALLEL] = {"PS Eden Space", "PS Survivor Space", "PS Old Gen"},
};

static jobject last_full_collection(JNIEnv *jni)
{
    jobject beans = java_call_static(jni, FACTORY, "getGarbageCollectorMXBeans", "()Ljava/util/List;").l;
    for (jint index = java_call(jni, beans, "java/util/List", "size", "()I").i; index-- > 0;) {
        jobject bean = java_call(jni, beans, "java/util/List", "get", "(I)Ljava/lang/Object;", index).l;
        jobject name = java_call(jni, bean, COLLECTOR_BEAN, "getName", "()Ljava/lang/String;").l;
        jstring sign = java_string(jni, "MarkSweep");
        if (sign &&
            java_call(jni, name, "java/lang/String", "contains", "(Ljava/lang/CharSequence;)Z", sign).z)
            return java_call(jni, bean, COLLECTOR_BEAN, "getLastGcInfo", "()L" GC_INFO ";").l;
    }
    return NULL;
}

static bool read_pool(JNIEnv *jni, jobject pools, const char *name, struct heap_summary *summary)
{
    jobject usage = java_call(jni, pools, "java/util/Map", "get", "(Ljava/lang/Object;)Ljava/lang/Object;",
                              java_string(jni, name))
                        .l;
    *summary = (struct heap_summary){(size_t)java_call(jni, usage, MEMORY_USAGE, "getUsed", "()J").j,
                                     (size_t)java_call(jni, usage, MEMORY_USAGE, "getCommitted", "()J").j};
    return usage != NULL;
}

static bool read_usage(JNIEnv *jni, jobject facts, const char *method, struct usage *usage)
{
    jobject pools = java_call(jni, facts, GC_INFO, method, "()Ljava/util/Map;").l;
    for (enum heap_part part = 0; part <= PART_SMALL; part++)
        if (!read_pool(jni, pools, pool_names[jvm_collector.kind][part], &usage->parts.of[part]))
            return false;
    usage->heap = heap_parts_sum(&usage->parts, PARTS_ALL);
    return read_pool(jni, pools, "Metaspace", &usage->metaspace);
}

/* Its times count from when the JVM had started, in milliseconds. */
static void place_in_time(JNIEnv *jni, jobject facts, struct collection *collection)
{
    uint64_t duration_ns = collection->end_ns - collection->start_ns;
    uint64_t end_unix_ns = collector_start_unix_ns() +
                           (uint64_t)java_call(jni, facts, GC_INFO, "getEndTime", "()J").j * NS_PER_MS;
    uint64_t end_ns = excess(end_unix_ns, events_origin_unix_ns());
    if (end_ns >= duration_ns && end_ns < collection->end_ns) {
        collection->start_ns = end_ns - duration_ns;
        collection->end_ns = end_ns;
    }
}

bool unannounced_ask_sizes(JNIEnv *jni, uint64_t count, struct collection *collection)
{
    jobject facts = jvm_collector.kind <= COLLECTOR_PARALLEL ? last_full_collection(jni) : NULL;
    collection->has_sizes = facts && (uint64_t)java_call(jni, facts, GC_INFO, "getId", "()J").j == count &&
                            read_usage(jni, facts, "getMemoryUsageBeforeGc", &collection->before) &&
                            read_usage(jni, facts, "getMemoryUsageAfterGc", &collection->after);
    if (collection->has_sizes)
        place_in_time(jni, facts, collection);
    return collection->has_sizes;
}
