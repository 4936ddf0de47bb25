#pragma once

#include "cli/command.h"

extern const struct command why_command;
