/* The share of time that goes to collection, and the option that steers it. All need the collector lock. */
#pragma once

#include "events/events.h"
#include "os/compiler.h"

struct pace {
    unsigned wanted_ratio; /* of program time to collection time; 0 if there is no wish */
    /* Of the time between the ends of the last two global cycles. */
    unsigned collection_percent;
};

INTERNAL struct pace pace;

void pace_note_cycle(const struct cycle_record *cycle);

/* An amount to allocate between cycles, made larger or smaller until the wanted ratio is met. */
size_t pace_stretch(size_t bytes);
