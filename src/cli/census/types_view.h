/* The ranking of types, as text or JSON. */
#pragma once

#include "cli/census/view.h"

/* There must be a census. */
void types_print(const struct types *types, struct view view);
