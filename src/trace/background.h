/* The threads that work while the program runs. They work in short steps, never during a pause, and end when
 * left idle. Everything but background_wake needs the collector lock. */
#pragma once

#include "trace/marker.h"

/* Takes some tens of microseconds, on several threads at once. False if there was nothing to do. */
typedef bool (*background_step)(struct marker *marker);

/* Has `count` threads repeat the step, if the system allows. The world must be running. */
void background_run(background_step step, unsigned count);

/* Returns once no step is being taken. */
void background_stop(void);

/* There may be something to do again. */
void background_wake(void);

/* No step starts between the first and the last, and none is being taken after the second. They nest. */
void background_hold(void);
void background_await_hold(void);
void background_release(void);

unsigned background_alive(void);

/* What they have used since the last call. */
uint64_t background_take_cpu_ns(void);

/* Ends them all. No step is set. */
void background_dismiss(void);

/* Leaves no more than so many, and that many if there is work for them. */
void background_resize(unsigned count);

/* True if one was taking a step. */
bool background_reset_after_fork(void);
