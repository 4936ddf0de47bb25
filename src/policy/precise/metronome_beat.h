/* When metronome may take a quantum, and for how long. docs/policies.md gives the rule. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Returns the share of the time that quanta get, in percent. */
unsigned beat_init(uint64_t quantum_ns, unsigned utilization_percent);

/* It needs no lock. The others need the collector lock. */
bool beat_is_due(void);

/* After this time, a quantum that has begun at that one starts no more work. */
uint64_t beat_deadline_ns(uint64_t start_ns);

/* The program has waited for the collector from then until now. */
void beat_charge(uint64_t start_ns, bool is_behind);
