/* What defining a type and redefining one share. */
#pragma once

#include "trace/precise/types.h"

/* Checks the program's description and copies it. NULL if it is refused. */
struct type *type_accept(const lgc_type_info *given, size_t info_bytes, lgc_error *error);
