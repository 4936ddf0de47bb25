/* Whether to compact, and which spans. After the sweep, with the world stopped. */
#pragma once

#include "heap/precise/sweep.h"
#include "policy/cycle.h"

enum compaction {
    COMPACT_NOTHING,
    COMPACT_SPARSE,
    COMPACT_FULLY,
    COMPACT_EVERYTHING,
};

enum compaction compaction_choose(const struct cycle *cycle);

/* As many as there is room to empty. None if that would gain nothing. */
struct sparse_spans compaction_find_spans(enum compaction compaction);
