/* Gives a running JVM the agent, or the agent that it has new options. */
#pragma once

#include "cli/jvm/settings.h"

#include <sys/types.h>

/* Says what was done, or ends the process with a message. */
void attach(struct settings *settings, pid_t id);
