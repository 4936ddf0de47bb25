/* lucidgc run: becomes a program, in an environment that makes it load our libgc.so.1. */
#pragma once

#include "cli/command.h"

extern const struct command run_command;
