/* gencon for objects that cannot move and have no write barrier. docs/dirty-pages.md describes it. */
#pragma once

#include "policy/collector.h"

INTERNAL const struct policy sticky_policy;

/* A size of zero is left to the policy. */
struct sticky_rules {
    size_t min_nursery_bytes;
    size_t max_nursery_bytes;
    bool marks_concurrently;
};

/* Once it is the collector's policy, and before anything is allocated. */
void sticky_start(struct sticky_rules rules);

/* For an attached thread: runs a scavenge or starts a global cycle if the budget is spent, but runs no
 * finalizers. */
void sticky_collect_if_due(void);
