/* The subcommands that say what fills the heap. */
#pragma once

#include "cli/command.h"

extern const struct command top_command;
extern const struct command diff_command;
