/* What keeps objects alive. */
#ifndef LUCIDGC_DUMP_H
#define LUCIDGC_DUMP_H

#include "base.h"

/* Writes all that the roots reach as a .heapsnapshot, which docs/dump.md describes. In the name, %p is the
 * process ID. It stops the world, but collects and moves nothing. A safepoint; a hook cannot call it. */
LGC_API bool lgc_write_dump(const char *name, lgc_error *error);

#endif
