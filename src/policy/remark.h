/* The pauses of a concurrent cycle of Boehm's objects. Each scans all roots. */
#pragma once

#include "policy/cycle.h"

/* The first, which leaves what the roots refer to on the worklist. */
void remark_begin(struct cycle *cycle);

/* Any other. PAUSE_FINAL marks to the end. PAUSE_INCREMENT gives up after about `marking_ns`, and leaves the
 * rest to slices. True if marking has ended, and the heap has been swept. */
bool remark_try(struct cycle *cycle, enum pause_kind kind, uint64_t marking_ns);
