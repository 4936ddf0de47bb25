/* The threads that help to mark. They start when there is enough to do, and end when left idle. */
#pragma once

#include <stddef.h>

/* Starts helpers until there are `count`, if the system allows. The world must be running. */
void helpers_start(unsigned count);

unsigned helpers_alive(void);

struct helpers_work {
    unsigned helpers;
    size_t steps;
};

/* What they have done since the last call. */
struct helpers_work helpers_take_work(void);

void helpers_reset_after_fork(void);
