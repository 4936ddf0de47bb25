/* Objects that carry a layout of their own. */
#pragma once

#include <stdbool.h>

bool kind_is_typed(unsigned kind);
