/* How large the heap can be before the system objects. All need the collector lock. */
#pragma once

#include <stddef.h>

/* Asks the system again if the answer is old, or the heap is about to be much larger than it was then. */
void headroom_review(size_t heap_bytes);

/* Asks it now. */
void headroom_review_now(size_t heap_bytes);

/* SIZE_MAX until the first review. */
size_t headroom_bytes(void);
