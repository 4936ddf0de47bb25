/* The heap and the pauses over time, of a recording's last run. */
#pragma once

#include "cli/json.h"
#include "cli/reading/recording.h"

struct heap_history *heap_history_listen(struct recording *recording);
/* Frees the history. */
struct json_object *heap_history_finish(struct heap_history *history);
