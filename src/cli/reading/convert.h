/* lucidgc convert: a recording in the format of another tool. */
#pragma once

#include "cli/command.h"
#include "cli/reading/recording.h"

#include <stdio.h>

extern const struct command convert_command;

/* Each reads the recording to its end. */
void convert_to_csv(struct recording *recording, FILE *out);
void convert_to_trace(struct recording *recording, FILE *out);
