/* The resource log: what the process and the JVM have used, at fixed distances and at the end. */
#pragma once

#include "jvm/agent.h"

INTERNAL const struct duty resources_duty;

/* Ends the present entry early. Within a round, without the agent's lock. */
void resources_record_now(void);
