/* lucidgc report: a recording as one web page. */
#pragma once

#include "cli/command.h"

extern const struct command report_command;
