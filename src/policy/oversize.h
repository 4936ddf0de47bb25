/* When a heap has been too large for long enough to shrink. Both need the collector lock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* After each cycle, with the size that would be ample now. Returns the size to shrink to, or SIZE_MAX.
 * A program that has `requested` the cycle is likely to be idle, and waits less. */
size_t oversize_review(size_t ample_bytes, bool requested);

void oversize_note_growth(void);
