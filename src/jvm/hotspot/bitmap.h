/* G1's mark bitmap on JDK 17. The JVM does not export it, so it is found by its shape, and whoever reads it
 * must check what it says. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* False unless exactly one structure has the shape. */
bool bitmap_open(void);

/* In a pause, after a full collection. It has a bit for each possible start of an object, from the heap's
 * start on. */
uintptr_t bitmap_of_last_marking(void);
