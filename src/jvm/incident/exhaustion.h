/* The incidents that the JVM announces: it has run out of heap, metaspace or threads. */
#pragma once

#include "jvm/agent.h"

INTERNAL const struct duty exhaustion_duty;
