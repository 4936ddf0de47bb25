/* Kinds and mark procedures. Both need the collector lock. */
#pragma once

#include "boehm/door.h"
#include "trace/marker.h"

/* Gives one of our own procedures an index among the program's. */
unsigned procedures_add(scan_procedure procedure);

void procedures_set(unsigned index, GC_mark_proc procedure);
