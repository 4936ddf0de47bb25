/* A JVM's resource log and metaspace over time, of a recording's last run. */
#pragma once

#include "cli/json.h"
#include "cli/reading/recording.h"

struct resource_history *resource_history_listen(struct recording *recording);
/* Frees the history. */
struct json_object *resource_history_finish(struct resource_history *history);
