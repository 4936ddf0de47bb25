/* Counting the gaps of the spans in tenured_source and of the candidates for evacuation. Everything needs the
 * heap lock. */
#pragma once

#include "heap/free_entries.h"

struct gap_table;

/* NULL unless the count is being kept. */
INTERNAL struct gap_table *kept_gaps;

INTERNAL const struct gap_keeper mixed_gap_keeper;

/* A span enters the source, with `sign` 1, or leaves it, with -1. */
void gaps_count_span(struct gap_table *table, const struct span *span, int sign);
void gaps_clear(struct gap_table *table);
