#include "jvm/incident/threads.h"

#include "jvm/agent.h"
#include "jvm/java.h"
#include "jvm/names.h"

#include <stdlib.h>

#define DIAGNOSTIC_COMMANDS "com/sun/management/internal/DiagnosticCommandImpl"

enum {
    MOST_FRAMES = 256
};

bool threads_ask_for_dump(JNIEnv *jni, struct bytes *out)
{
    /* This loads the library that the commands need. Their public way in would start an MBean server. */
    if (!java_class(jni, "com/sun/management/internal/PlatformMBeanProviderImpl"))
        return false;
    jobject commands = java_call_static(jni, DIAGNOSTIC_COMMANDS, "getDiagnosticCommandMBean",
                                        "()Lcom/sun/management/DiagnosticCommandMBean;")
                           .l;
    jstring command = java_string(jni, "Thread.print");
    jstring dump = java_call(jni, command ? commands : NULL, DIAGNOSTIC_COMMANDS, "executeDiagnosticCommand",
                             "(Ljava/lang/String;)Ljava/lang/String;", command)
                       .l;
    const char *text = dump ? (*jni)->GetStringUTFChars(jni, dump, NULL) : NULL;
    if (java_has_failed(jni) || !text)
        return false;
    names_add_text(out, text, strlen(text));
    (*jni)->ReleaseStringUTFChars(jni, dump, text);
    return true;
}

static void add_and_free(struct bytes *out, char *text, const char *otherwise)
{
    names_add_text(out, text ?: otherwise, strlen(text ?: otherwise));
    java_free(text);
}

static void add_class(JNIEnv *jni, jclass class, struct bytes *out)
{
    struct bytes name = {0};
    char readable[NAMES_READABLE_BYTES] = "?";
    if (java_name_class(jni, class, &name))
        names_make_readable(bytes_at(&name, 0), readable);
    bytes_print(out, "%s", readable);
    bytes_free(&name);
}

static void add_frame(JNIEnv *jni, jvmtiFrameInfo frame, struct bytes *out)
{
    jvmtiEnv *jvmti = agent.jvmti;
    jclass class = NULL;
    char *method = NULL, *file = NULL;
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, frame.method, &class) != JVMTI_ERROR_NONE)
        return;
    (*jvmti)->GetMethodName(jvmti, frame.method, &method, NULL, NULL);
    if (frame.location >= 0)
        (*jvmti)->GetSourceFileName(jvmti, class, &file);
    unsigned line = file ? java_line_of(frame) : 0;
    bytes_print(out, "\tat ");
    add_class(jni, class, out);
    bytes_print(out, ".");
    add_and_free(out, method, "?");
    bytes_print(out, "(");
    add_and_free(out, file, frame.location < 0 ? "Native Method" : "Unknown Source");
    bytes_print(out, line ? ":%u)\n" : ")\n", line);
    (*jni)->DeleteLocalRef(jni, class);
}

static const char *state_name(jint state)
{
    switch (state & JVMTI_JAVA_LANG_THREAD_STATE_MASK) {
    case JVMTI_JAVA_LANG_THREAD_STATE_BLOCKED:
        return "BLOCKED (on object monitor)";
    case JVMTI_JAVA_LANG_THREAD_STATE_WAITING:
        return "WAITING";
    case JVMTI_JAVA_LANG_THREAD_STATE_TIMED_WAITING:
        return "TIMED_WAITING";
    case JVMTI_JAVA_LANG_THREAD_STATE_TERMINATED:
        return "TERMINATED";
    default:
        return "RUNNABLE";
    }
}

static void add_thread(JNIEnv *jni, const jvmtiStackInfo *stack, struct bytes *out)
{
    jvmtiThreadInfo thread = {0};
    (*agent.jvmti)->GetThreadInfo(agent.jvmti, stack->thread, &thread);
    bytes_print(out, "\"");
    add_and_free(out, thread.name, "");
    bytes_print(out, "\"%s prio=%u\n   java.lang.Thread.State: %s\n", thread.is_daemon ? " daemon" : "",
                (unsigned)thread.priority, state_name(stack->state));
    (*jni)->DeleteLocalRef(jni, thread.thread_group);
    (*jni)->DeleteLocalRef(jni, thread.context_class_loader);
    for (jint index = 0; index < stack->frame_count; index++)
        add_frame(jni, stack->frame_buffer[index], out);
    bytes_print(out, stack->frame_count == MOST_FRAMES ? "\t...\n\n" : "\n");
}

void threads_describe_all(JNIEnv *jni, struct bytes *out)
{
    jint count = 0;
    jvmtiStackInfo *stacks = NULL;
    if ((*agent.jvmti)->GetAllStackTraces(agent.jvmti, MOST_FRAMES, &stacks, &count) != JVMTI_ERROR_NONE) {
        bytes_print(out, "The JVM has refused to list its threads.\n");
        return;
    }
    java_expect_references(jni, count);
    bytes_print(out, "Full thread dump, without locks:\n\n");
    for (jint index = 0; index < count; index++) {
        add_thread(jni, &stacks[index], out);
        (*jni)->DeleteLocalRef(jni, stacks[index].thread);
    }
    java_free(stacks);
}

void threads_describe_current(JNIEnv *jni, struct bytes *out)
{
    jvmtiStackInfo stack = {.state = JVMTI_JAVA_LANG_THREAD_STATE_RUNNABLE,
                            .frame_buffer = calloc(MOST_FRAMES, sizeof *stack.frame_buffer)};
    if (stack.frame_buffer)
        (*agent.jvmti)
            ->GetStackTrace(agent.jvmti, NULL, 0, MOST_FRAMES, stack.frame_buffer, &stack.frame_count);
    add_thread(jni, &stack, out);
    free(stack.frame_buffer);
}
