/* A path from the root to every reachable node: the shortest without a conservative guess, else the shortest
 * without a guess from a stack, else any. A stale stack word is so never blamed for what a global holds. */
#pragma once

#include "cli/why/dominators.h"
#include "cli/why/typing.h"

/* The last step to a node. */
struct arrival {
    uint32_t from, edge;
    uint32_t root; /* the last of the synthetic nodes that the path starts with */
    uint32_t length : 31;
    uint32_t has_guess : 1;
};

/* Indexed by node, for the caller to free. */
struct arrival *paths_find(const struct heapsnapshot *snapshot, const struct typing *types,
                           uint32_t reachable_count);
