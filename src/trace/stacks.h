/* The roots in threads: registers, stacks and thread-local variables. */
#pragma once

#include "os/mappings.h"
#include "trace/marker.h"
#include "trace/mutator.h"

/* The world is stopped, and every thread's position is set, the caller's too. */
void stacks_scan(struct marker *marker);

/* Its two parts, for one thread. */
void stacks_scan_thread(struct marker *marker, struct mutator *mutator);
void stacks_visit_thread_locals(const struct mutator *mutator, range_visitor visit, void *context);

/* Whether makecontext has prepared a stack in the range. */
bool stacks_hold_a_fiber(const char *start, const char *end);
