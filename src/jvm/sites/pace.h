/* The mean distance between samples: that of the options, or else one that keeps their cost in bounds. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* From any thread. */
size_t pace_interval_bytes(void);

/* Around all that is done for samples, on any thread. The second takes the result of the first. */
uint64_t pace_begin_work(void);
void pace_end_work(uint64_t start_ns);

/* Within a round, while the agent has the capability to sample. */
void pace_start(void);
void pace_review(void);
void pace_stop(void);
