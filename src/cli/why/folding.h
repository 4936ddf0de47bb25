/* Shortens a path to a few lines. */
#pragma once

#include "cli/why/heap.h"
#include "cli/why/retainers.h"

/* Fills `steps` with the path from below its root to `node`, and returns their number. */
size_t folding_describe_path(const struct heap *heap, uint32_t node,
                             struct path_step steps[RETAINER_MOST_STEPS]);
