/* Watching and steering the collector. Any thread may call these functions, attached or not, and each is a
 * safepoint unless it says otherwise. Do not call them from a handler of fork.
 *
 * lucidgc's libgc.so.1 exports them too, and there they act on the heap that GC_malloc allocates from. */
#ifndef LUCIDGC_MANAGEMENT_H
#define LUCIDGC_MANAGEMENT_H

#include "allocation.h"
#include "census.h"
#include "config.h"
#include "cycles.h"
#include "dump.h"
#include "hooks.h"
#include "jit.h"
#include "pools.h"
#include "recording.h"
#include "sites.h"
#include "statistics.h"

#endif
