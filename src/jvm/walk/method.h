/* Whether this JVM's heap can be walked. */
#pragma once

#include <jni.h>

/* Once the JVM has started. `missing` is what usage_open has returned. Starts the walker if it can be. */
void method_open(JNIEnv *jni, const char *missing);

/* NULL if the walk is the method now. Each text stays as it is. */
const char *method_why_not_walk(void);

/* For good. The text must last. */
void method_distrust_walk(const char *reason);
