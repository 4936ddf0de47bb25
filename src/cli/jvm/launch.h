/* Starts a program so that its JVM loads the agent. */
#pragma once

#include "cli/jvm/settings.h"

/* Replaces this process, or ends it with a message. */
_Noreturn void launch(struct settings *settings, char **program);
