/* Clocks, and words that are shared with another process as futexes. */
#pragma once

#include "os/clock.h"

#include <stdatomic.h>
#include <stdint.h>

uint64_t unix_now_ns(void);

/* Both may return early. */
void sleep_for(uint64_t duration_ns);
void sleep_while_equal(atomic_uint *word, unsigned value, uint64_t most_ns);

void wake_sleepers(atomic_uint *word);
