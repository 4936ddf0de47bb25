/* lucidgc summary: what the collector did in a recording, and what to do about it. */
#pragma once

#include "cli/command.h"

extern const struct command summary_command;

struct figures;
void summary_print_text(struct figures *figures);
struct json_object *summary_json(struct figures *figures);
void summary_print_json(struct figures *figures);
