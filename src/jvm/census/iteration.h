/* A census by JVMTI's iteration. It works on any JVM, and stops the program for as long as it counts. */
#pragma once

#include "jvm/census/tally.h"

#include <jni.h>

/* Collects, counts and publishes. References take a second pause. */
bool iteration_take_census(JNIEnv *jni, enum census_trigger trigger, bool wants_references);
