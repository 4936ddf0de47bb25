/* Thread dumps, in the form of jstack's. */
#pragma once

#include "formats/bytes.h"

#include <jni.h>

/* The JVM's own dump, which shows locks. It needs room in the Java heap and in metaspace, and the module
 * jdk.management. */
bool threads_ask_for_dump(JNIEnv *jni, struct bytes *out);

/* These need neither, and show no locks. */
void threads_describe_all(JNIEnv *jni, struct bytes *out);
void threads_describe_current(JNIEnv *jni, struct bytes *out);
