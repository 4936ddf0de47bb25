/* Calls into the JVM that leave no exception pending. */
#pragma once

#include "formats/bytes.h"

#include <jvmti.h>

/* For "Z", "I", "J", "V" and object results. The result is zero if the call fails in any way, or the object
 * is NULL. */
jvalue java_call(JNIEnv *jni, jobject object, const char *class_name, const char *method,
                 const char *signature, ...);
jvalue java_call_static(JNIEnv *jni, const char *class_name, const char *method, const char *signature, ...);

/* Each is NULL on failure. */
jclass java_class(JNIEnv *jni, const char *name);
jstring java_string(JNIEnv *jni, const char *text);
jfieldID java_field(JNIEnv *jni, const char *class_name, const char *field, const char *signature);

/* Clears an exception, and says whether there was one. */
bool java_has_failed(JNIEnv *jni);

/* Where an object of that class has the field; 0 if there is no such class or field. */
size_t java_field_offset(JNIEnv *jni, const char *class_name, const char *field);

/* Once the JVM has started. */
void java_open(JNIEnv *jni);

/* Replaces `name` with that of events/java_name.h, and a zero. It allocates nothing in the Java heap. */
bool java_name_class(JNIEnv *jni, jclass class, struct bytes *name);

/* 0 if it is not known. */
unsigned java_line_of(jvmtiFrameInfo frame);

/* A system property, for java_free; NULL if there is none. */
char *java_property(const char *name);

/* After JVMTI has made so many local references. Only -Xcheck:jni cares. */
void java_expect_references(JNIEnv *jni, jint count);

/* Makes a full collection, and is false if JNI's critical regions have kept putting it off. The second says
 * whether another thread is waiting for one. */
bool java_collect(void);
bool java_is_collecting(void);

/* Local references, in memory for java_free, or NULL. This waits for a lock of the JVM's, which a thread
 * still holds when it tells of its failure to make an array class. The second says whether that seems to be
 * so. */
jclass *java_list_classes(JNIEnv *jni, jint *count);
bool java_is_locked_out(void);

/* For all threads. */
bool java_enable_event(jvmtiEvent event, bool is_enabled);

/* What JVMTI has allocated, or NULL. */
void java_free(void *memory);
