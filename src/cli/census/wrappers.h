/* Functions that allocate only on behalf of their callers. */
#pragma once

#include <stdbool.h>

/* `function` is demangled, and may have a return type and parameters. */
bool is_allocator_wrapper(const char *module, const char *function);
