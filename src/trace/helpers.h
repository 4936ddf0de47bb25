/* The threads that help to mark. They start when there is enough to do, and end when left idle. */
#pragma once

#include "trace/marker.h"

/* What a helper does with its share of the worklist. Set before the first one starts. */
INTERNAL bool (*helpers_drain)(struct marker *marker);

/* Starts helpers until there are `count`, if the system allows. The world must be running. */
void helpers_start(unsigned count);

unsigned helpers_alive(void);

/* Ends idle helpers until at most `count` are left. */
void helpers_dismiss(unsigned count);

struct helpers_work {
    unsigned helpers;
    size_t steps;
    uint64_t cpu_ns;
    uint64_t system_ns; /* if events_want_system_time */
};

/* What they have done since the last call. */
struct helpers_work helpers_take_work(void);

void helpers_reset_after_fork(void);
