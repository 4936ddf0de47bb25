/* Putting a list of options into force. */
#pragma once

#include "options/agent/options.h"

/* Applies it on top of the options in force, and starts the recording that they name if that is another.
 * After a refusal nothing has changed. Once the service has started, this needs one of its rounds, and then a
 * review. */
bool settings_apply(const char *text, struct options_error *error);

/* Likewise, for options that have been read. */
bool settings_adopt(struct agent_options *options, struct options_error *error);
