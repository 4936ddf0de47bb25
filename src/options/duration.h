/* Lengths of time as people write them. */
#pragma once

#include "options/text.h"

#include <stdint.h>

/* Reads "1s", "250ms", "2m", "1.5 hours" and the like. A number without a unit counts seconds. */
bool duration_read(struct text text, uint64_t *duration_ns);
/* The same, with another unit for a bare number. */
bool duration_read_in(const char *implied_unit, struct text text, uint64_t *duration_ns);
bool duration_is_unit(struct text word);
