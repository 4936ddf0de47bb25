/* The estimate of fragmentation: a replay of the demands against the free entries. */
#pragma once

#include "observe/demand.h"
#include "observe/free_memory.h"

/* Fills in all but the cycle and the times. There is at least one demand, and the histogram has been begun.
 * The heap is as it was listed. */
void fragmentation_estimate(struct demands *demands, const struct free_entry_list *list,
                            struct histogram *histogram, lgc_fragmentation *result);
