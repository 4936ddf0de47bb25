/* lucidgc jvm: starts a Java program with the HotSpot agent, or loads the agent into one that runs. */
#pragma once

#include "cli/command.h"

extern const struct command jvm_command;
