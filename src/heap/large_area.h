/* The large-object area: the blocks of large objects, and those that large objects have left since the last
 * sweep. Small objects get the latter last, so that they do not break up runs which large ones can use.
 * Its free blocks count as used in the block pool. Every function needs the heap lock. */
#pragma once

#include "os/compiler.h"

#include <stdbool.h>
#include <stdint.h>

struct large_area {
    bool keeps_free_blocks; /* fixed at start-up */
    size_t used_blocks;
    size_t off_heap_blocks; /* some of those, which have no place in the pool */
    size_t free_blocks;
    size_t run_count;
    uint32_t first_run;
};

INTERNAL struct large_area large_area;

/* As blocks_take and blocks_give. */
size_t large_area_take(size_t count, size_t alignment, bool *zeroed);
void large_area_give(size_t first, size_t count);

/* Hands up to this many free blocks to the pool. */
void large_area_surrender(size_t count);
