/* Prints retainers to standard output. */
#pragma once

#include "cli/why/retainers.h"

void output_retainers_as_text(const struct retainers *retainers);
void output_retainers_as_json(const struct retainers *retainers);
