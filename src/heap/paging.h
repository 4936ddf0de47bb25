/* Chooses the pages for a fresh part of the heap.
 *
 * A huge page is normally much cheaper than the small ones that it stands for. It is many times dearer if the
 * kernel must compact memory for it, or a hypervisor has taken the free ones away. */
#pragma once

#include <stddef.h>

/* Makes the system supply the huge page's worth of heap at this offset. Any thread may call it, with no lock.
 */
void paging_supply(size_t offset);
