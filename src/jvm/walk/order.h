/* The order in which a snapshot's ranges are walked: a census is lost if one of them moves before its turn.
 */
#pragma once

#include "jvm/walk/snapshot.h"

/* The ranges, and then NULL, for the caller to free. NULL if memory has run out. On the walker's thread. */
const struct range **order_ranges(const struct snapshot *snapshot);
