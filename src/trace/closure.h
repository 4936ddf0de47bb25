/* Runs marking to its end. For the collecting thread, with the world stopped. */
#pragma once

#include "trace/marker.h"

/* Marks everything that the marked objects and pushed ranges reach, with helpers if `parallel`.
 * False if the leader's should_abandon, which rules out helpers, stopped it. */
bool closure_complete(struct marker *leader, bool parallel);
