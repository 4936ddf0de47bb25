/* The censuses that the agent collects for: by timer, on the JVM's dump request, and on demand. */
#pragma once

#include "jvm/agent.h"
#include "jvm/census/tally.h"

INTERNAL const struct duty triggers_duty;

/* In a round of the service. Collects, and returns when the census has been published: with NULL, or else the
 * reason why there is none. `wants_holders` also asks for references. It allocates nothing in the Java heap.
 */
const char *triggers_take_census(JNIEnv *jni, enum census_trigger trigger, bool wants_holders);
