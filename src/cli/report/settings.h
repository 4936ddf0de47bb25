/* The configuration that a recording last states. */
#pragma once

#include "cli/json.h"
#include "cli/reading/recording.h"

struct settings *settings_listen(struct recording *recording);
/* An array of names and values for people. Frees the settings. */
struct json_object *settings_finish(struct settings *settings);
