/* The replay for precise objects: the allocator of heap/precise/bump.c, in averages. */
#pragma once

#include "observe/demand.h"

/* False if there is no memory to replay these demands. */
bool gap_replay_reserve(struct demands *demands);

/* Adds what is left of the gaps, and the ends of the blocks that were taken, to the remainder.
 * Returns the bytes of those blocks. */
size_t gap_replay(const struct demands *demands, const struct free_entry_list *list, size_t block_bytes,
                  struct histogram *remainder);
