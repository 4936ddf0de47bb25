/* The debug allocator: objects between a header that says where they were made, and guard words. */
#pragma once

#include "boehm/door.h"

/* NULL if memory has run out. */
void *debug_try_allocate(size_t bytes, unsigned kind, const char *file, int line);

/* After marking, with the world stopped: reports live objects whose guards are damaged. */
void debug_check_heap(void);

/* Reports a dead cell as a leak, unless it has been freed. False if it is not a debug object. */
bool debug_report_leak(char *cell);
