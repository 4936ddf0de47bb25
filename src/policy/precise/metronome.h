/* A snapshot barrier, and all work in short pauses that the clock paces. */
#pragma once

#include "policy/collector.h"

INTERNAL const struct policy metronome_policy;

/* At start-up, after concurrent_init. */
void metronome_init(void);
