/* Walks an island's objects and its shadow side by side. It reaches no safepoint. */
#pragma once

#include "island.h"

/* What is known of the collections since the last audit. */
enum expectation {
    /* Nothing: whatever is unreachable may or may not have been found so. */
    EXPECT_NO_LOSS,
    /* One global collection and nothing else, so exactly what is unreachable has been cleared and queued. */
    EXPECT_EXACT,
    EXPECT_EXACT_KEEPING_SOFT,
    EXPECT_EXACT_CLEARING_SOFT,
};

/* Also empties the finalizer queue, revives some of what was in it, and frees the shadows of the dead. */
void audit(struct island *island, enum expectation expectation);
