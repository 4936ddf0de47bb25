/* What the allocation statistics of a recording say: large allocations, and the pieces of free memory. */
#pragma once

#include "cli/json.h"
#include "cli/reading/recording.h"

struct sizes *sizes_listen(struct recording *recording);
/* Frees the sizes. */
struct json_object *sizes_finish(struct sizes *sizes);
