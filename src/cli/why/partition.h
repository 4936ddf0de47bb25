/* Cuts the dominator tree into the parts that a person would call its retainers.
 * What counts is weight: the bytes of the wanted types that a node dominates. */
#pragma once

#include "cli/why/heap.h"

/* Objects of which none dominates another. */
struct part {
    uint64_t weight;
    uint32_t first, count;
    uint32_t heaviest;
    uint32_t example; /* an object of a wanted type that `heaviest` is or dominates */
};

struct partition {
    struct part *parts; /* heaviest first */
    size_t count;
    uint32_t *next_member; /* by node; NO_NODE ends a part */
};

struct partition partition_heap(const struct heap *heap);
void partition_free(struct partition *partition);
