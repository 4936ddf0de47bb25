/* The sweeps that leave every survivor old, under heap/sticky.h. The world is stopped. */
#pragma once

#include "heap/sticky.h"
#include "policy/cycle.h"

/* `old` is what the young spans held of old objects before marking. */
void ages_sweep_young(struct cycle *cycle, struct sticky_count old);

/* Instead of heap_begin_sweep. */
struct survivors ages_sweep_all(const struct cycle *cycle, bool thorough);
