/* A node dominates another if every path from the root to that one passes through it. */
#pragma once

#include "formats/reading/heapsnapshot.h"

#define NO_NODE UINT32_MAX

/* Weak edges do not count. The arrays but `order` are indexed by node. */
struct dominators {
    uint32_t *parent; /* NO_NODE for the root and for what it does not reach */
    uint32_t *first_child, *next_sibling;
    uint32_t *order; /* the reachable nodes, each after its parent */
    uint32_t reachable_count;
};

struct dominators dominators_find(const struct heapsnapshot *snapshot);
void dominators_free(struct dominators *dominators);

/* Steps through the subtree of `top`, starting from `top`. NO_NODE follows the last. */
uint32_t dominators_next_below(const struct dominators *dominators, uint32_t top, uint32_t node);
