#include "jvm/java.h"

#include "jvm/agent.h"
#include "jvm/hotspot/collector.h"
#include "jvm/names.h"
#include "os/clock.h"
#include "os/lock.h"

/* Critical regions are meant to last for milliseconds. */
#define COLLECTION_PATIENCE_NS (5 * NS_PER_S)
/* Shorter than the young collection that follows a critical region, while no thread can enter another. */
#define COLLECTION_RETRY_NS (200 * NS_PER_US)
/* Listing a million classes takes less. */
#define LISTING_PATIENCE_NS (2 * NS_PER_S)

enum {
    SPARE_REFERENCES = 16
};

/* The JVM's own label for a loader, which tells it from all others. */
static jfieldID loader_label;
static atomic_bool is_collecting;
static _Atomic uint64_t listing_since_ns; /* or 0 */

bool java_has_failed(JNIEnv *jni)
{
    bool has_failed = (*jni)->ExceptionCheck(jni);
    if (has_failed)
        (*jni)->ExceptionClear(jni);
    return has_failed;
}

jclass java_class(JNIEnv *jni, const char *name)
{
    jclass class = (*jni)->FindClass(jni, name);
    return java_has_failed(jni) ? NULL : class;
}

jstring java_string(JNIEnv *jni, const char *text)
{
    jstring string = (*jni)->NewStringUTF(jni, text);
    return java_has_failed(jni) ? NULL : string;
}

jfieldID java_field(JNIEnv *jni, const char *class_name, const char *field, const char *signature)
{
    jclass class = java_class(jni, class_name);
    jfieldID id = class ? (*jni)->GetFieldID(jni, class, field, signature) : NULL;
    bool has_failed = java_has_failed(jni);
    (*jni)->DeleteLocalRef(jni, class);
    return has_failed ? NULL : id;
}

#define CALL(type)                                                                                           \
    (object ? (*jni)->Call##type##MethodV(jni, object, id, arguments)                                        \
            : (*jni)->CallStatic##type##MethodV(jni, class, id, arguments))

static jvalue invoke(JNIEnv *jni, jobject object, jclass class, jmethodID id, char result_type,
                     va_list arguments)
{
    jvalue result = {.j = 0};
    if (result_type == 'Z')
        result.z = CALL(Boolean);
    else if (result_type == 'I')
        result.i = CALL(Int);
    else if (result_type == 'J')
        result.j = CALL(Long);
    else if (result_type == 'V')
        CALL(Void);
    else
        result.l = CALL(Object);
    return java_has_failed(jni) ? (jvalue){.j = 0} : result;
}

static jvalue call(JNIEnv *jni, jobject object, const char *class_name, const char *method,
                   const char *signature, va_list arguments)
{
    jvalue result = {.j = 0};
    jclass class = java_class(jni, class_name);
    if (class && (!object || (*jni)->IsInstanceOf(jni, object, class))) {
        jmethodID id =
            (object ? (*jni)->GetMethodID : (*jni)->GetStaticMethodID)(jni, class, method, signature);
        if (!java_has_failed(jni))
            result = invoke(jni, object, class, id, strchr(signature, ')')[1], arguments);
    }
    (*jni)->DeleteLocalRef(jni, class);
    return result;
}

jvalue java_call(JNIEnv *jni, jobject object, const char *class_name, const char *method,
                 const char *signature, ...)
{
    va_list arguments;
    va_start(arguments, signature);
    jvalue result = object ? call(jni, object, class_name, method, signature, arguments) : (jvalue){.j = 0};
    va_end(arguments);
    return result;
}

jvalue java_call_static(JNIEnv *jni, const char *class_name, const char *method, const char *signature, ...)
{
    va_list arguments;
    va_start(arguments, signature);
    jvalue result = call(jni, NULL, class_name, method, signature, arguments);
    va_end(arguments);
    return result;
}

size_t java_field_offset(JNIEnv *jni, const char *class_name, const char *field)
{
    static const char unsafe_name[] = "jdk/internal/misc/Unsafe";
    jclass class = java_class(jni, class_name);
    jstring name = class ? java_string(jni, field) : NULL;
    jobject unsafe =
        name ? java_call_static(jni, unsafe_name, "getUnsafe", "()Ljdk/internal/misc/Unsafe;").l : NULL;
    return (size_t)java_call(jni, unsafe, unsafe_name, "objectFieldOffset",
                             "(Ljava/lang/Class;Ljava/lang/String;)J", class, name)
        .j;
}

void java_open(JNIEnv *jni)
{
    (*agent.jvmti)
        ->AddCapabilities(agent.jvmti,
                          &(jvmtiCapabilities){.can_get_line_numbers = 1, .can_get_source_file_name = 1});
    loader_label = java_field(jni, "java/lang/ClassLoader", "nameAndId", "Ljava/lang/String;");
}

static void add_loader(JNIEnv *jni, jobject loader, struct bytes *name)
{
    jchar units[NAMES_LONGEST_LOADER];
    jstring label = loader_label ? (*jni)->GetObjectField(jni, loader, loader_label) : NULL;
    size_t count = label ? min_size((size_t)(*jni)->GetStringLength(jni, label), NAMES_LONGEST_LOADER) : 0;
    if (count)
        (*jni)->GetStringRegion(jni, label, 0, (jsize)count, units);
    names_add_loader(name, units, java_has_failed(jni) ? 0 : count);
    (*jni)->DeleteLocalRef(jni, label);
}

bool java_name_class(JNIEnv *jni, jclass class, struct bytes *name)
{
    jvmtiEnv *jvmti = agent.jvmti;
    char *signature = NULL;
    jobject loader = NULL;
    bytes_clear(name);
    if ((*jvmti)->GetClassSignature(jvmti, class, &signature, NULL) != JVMTI_ERROR_NONE)
        return false;
    bool is_wrapped = signature[0] == 'L';
    names_add_class(name, signature + is_wrapped, strlen(signature) - 2 * is_wrapped);
    java_free(signature);
    if ((*jvmti)->GetClassLoader(jvmti, class, &loader) == JVMTI_ERROR_NONE && loader) {
        add_loader(jni, loader, name);
        (*jni)->DeleteLocalRef(jni, loader);
    }
    bytes_add_zeros(name, 1);
    return !name->has_failed;
}

unsigned java_line_of(jvmtiFrameInfo frame)
{
    jint count = 0;
    jvmtiLineNumberEntry *lines = NULL, best = {.start_location = -1};
    if ((*agent.jvmti)->GetLineNumberTable(agent.jvmti, frame.method, &count, &lines) != JVMTI_ERROR_NONE)
        return 0;
    for (const jvmtiLineNumberEntry *line = lines; line < lines + count; line++)
        if (line->start_location <= frame.location && line->start_location > best.start_location)
            best = *line;
    java_free(lines);
    return (unsigned)best.line_number;
}

char *java_property(const char *name)
{
    char *value = NULL;
    return (*agent.jvmti)->GetSystemProperty(agent.jvmti, name, &value) == JVMTI_ERROR_NONE ? value : NULL;
}

void java_expect_references(JNIEnv *jni, jint count)
{
    (*jni)->EnsureLocalCapacity(jni, count + SPARE_REFERENCES);
    java_has_failed(jni);
}

/* While a thread is in a critical region the JVM skips the collection, and does not say so. */
static bool try_to_collect(void)
{
    uint64_t count = collector_counts().of[COLLECTION_FULL];
    atomic_store(&is_collecting, true);
    (*agent.jvmti)->ForceGarbageCollection(agent.jvmti);
    atomic_store(&is_collecting, false);
    return jvm_collector.kind == COLLECTOR_OTHER || !jvm_collector.has_counters ||
           collector_counts().of[COLLECTION_FULL] != count;
}

bool java_collect(void)
{
    for (uint64_t end_ns = os_now_ns() + COLLECTION_PATIENCE_NS; !try_to_collect();
         os_sleep(COLLECTION_RETRY_NS))
        if (os_now_ns() >= end_ns)
            return false;
    return true;
}

bool java_is_collecting(void)
{
    return atomic_load(&is_collecting);
}

jclass *java_list_classes(JNIEnv *jni, jint *count)
{
    jclass *classes = NULL;
    listing_since_ns = os_now_ns();
    bool is_listed = (*agent.jvmti)->GetLoadedClasses(agent.jvmti, count, &classes) == JVMTI_ERROR_NONE;
    listing_since_ns = 0;
    if (!is_listed)
        return NULL;
    java_expect_references(jni, *count);
    return classes;
}

bool java_is_locked_out(void)
{
    uint64_t since_ns = listing_since_ns;
    return since_ns && os_now_ns() - since_ns >= LISTING_PATIENCE_NS;
}

bool java_enable_event(jvmtiEvent event, bool is_enabled)
{
    return (*agent.jvmti)
               ->SetEventNotificationMode(agent.jvmti, is_enabled ? JVMTI_ENABLE : JVMTI_DISABLE, event,
                                          NULL) == JVMTI_ERROR_NONE;
}

void java_free(void *memory)
{
    if (memory)
        (*agent.jvmti)->Deallocate(agent.jvmti, memory);
}
