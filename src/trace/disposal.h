/* Dead objects whose kind wants to see them first. Its procedure may take any lock, so they are
 * kept through the pause and freed after it. */
#pragma once

#include "heap/allocator.h"

/* After all marking. Returns the bytes that it has set aside. */
size_t disposal_gather(void);

/* With the world running and the collector lock held. */
void disposal_run(struct allocator *allocator);
