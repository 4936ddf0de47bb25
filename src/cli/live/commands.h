/* The subcommands that watch and steer a running process. */
#pragma once

#include "cli/command.h"

extern const struct command ps_command;
extern const struct command stat_command;
extern const struct command ctl_command;
extern const struct command metrics_command;
