/* C++ names as people write them. It calls nothing that a stopped thread could hold, and takes any bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* For a symbol, or with `is_type` for what std::type_info holds. False if it is not one that can be read, or
 * the result does not fit. One thread at a time may call it. */
bool os_demangle(const char *mangled, bool is_type, char *result, size_t capacity);
