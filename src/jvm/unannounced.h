/* What the JVM's management interface remembers of a full collection for which JVMTI had no event. */
#pragma once

#include "jvm/collection.h"

#include <jni.h>

/* Fills in the sizes and corrects the times, if the JVM's last full collection is still its `count`th. */
bool unannounced_ask_sizes(JNIEnv *jni, uint64_t count, struct collection *collection);
