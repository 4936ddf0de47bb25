/* Runs a subcommand of lucidgc as if it had a process of its own, at a fraction of the cost. */
#pragma once

#include "cli/command.h"

enum output_form {
    OUTPUT_TEXT, /* for a terminal */
    OUTPUT_JSON,
    OUTPUT_OTHER,
};

struct invocation {
    const struct command *command;
    enum output_form form;
    const char *words[6];
};

/* `subject` goes before the words. Requires success with output of that form, or a refusal with a reason. */
void in_process_run(const struct invocation *invocation, const char *subject);
