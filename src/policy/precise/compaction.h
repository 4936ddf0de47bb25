/* What to do about gaps: whether to compact, and which spans. The world is stopped. */
#pragma once

#include "heap/precise/sweep.h"
#include "policy/cycle.h"

enum compaction {
    COMPACT_NOTHING,
    COMPACT_SPARSE,
    COMPACT_FULLY,
    COMPACT_EVERYTHING,
};

/* Before a global trace: notes how well the gaps of the last sweep have been used. */
void compaction_review_gaps(const struct cycle *cycle);

/* Whether even the smallest are to be allocated into from now on. */
bool compaction_wants_every_gap(void);

/* After the sweep. */
enum compaction compaction_choose(const struct cycle *cycle);

/* As many as there is room to empty. None if that would gain nothing. */
struct sparse_spans compaction_find_spans(enum compaction compaction);
