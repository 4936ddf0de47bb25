/* The figures that programs ask for. */
#pragma once

#include "events/events.h"

/* After reclaiming, when the cycle has no end time yet. Needs the collector lock. */
void statistics_note_cycle(const struct cycle_record *cycle);
