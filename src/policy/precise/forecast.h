/* What a local pause is going to take, by what the last ones took. Everything needs the collector lock. */
#pragma once

#include "policy/cycle.h"

enum {
    /* Of the pause target. The rest is for survival that rises, and for a busy machine. */
    PLANNED_PERCENT = 60
};

/* What a local trace was given. Cards count as bytes to copy. */
struct local_work {
    size_t young_bytes; /* in the nursery, dead or alive */
    size_t old_bytes;   /* live in condemned tenured spans, and the cards that refer to them */
};

/* After that trace. */
void forecast_learn(const struct cycle *cycle, struct local_work work);

/* Stopping the threads, the roots and a nursery that holds so much. */
uint64_t forecast_young_ns(size_t young_bytes);

/* The most that the nursery may hold for that to take `ns`; SIZE_MAX if nothing is known. */
size_t forecast_young_bytes(uint64_t ns);

/* What so much old work adds, and the reverse. */
uint64_t forecast_old_ns(size_t old_bytes);
size_t forecast_old_bytes(uint64_t ns);
