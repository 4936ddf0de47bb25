/* Thresholds on the pools' used bytes. Guarded by the collector lock. */
#pragma once

#include "events/events.h"

lgc_threshold_state thresholds_state(unsigned pool, lgc_threshold which);

/* The pool must support it. */
void thresholds_set(unsigned pool, lgc_threshold which, size_t bytes);

/* Whether allocation has to be watched for them. */
bool thresholds_are_set(void);

/* After allocating. It needs no lock, and takes it, which is a safepoint, only if there is news. */
void thresholds_watch_usage(void);

void thresholds_review_after(const struct cycle_record *cycle);
