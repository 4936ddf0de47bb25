/* The stack that glibc has given the calling thread, found without locking or allocating. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* False for the first thread, which has none. */
bool os_find_stack_block(uintptr_t *low, uintptr_t *high);
