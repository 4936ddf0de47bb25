/* One trace of the precise heap, from its roots to its end. For the collecting thread, with the world
 * stopped, every buffer retired, the spans to empty condemned, and the first part of `trace` set. */
#pragma once

#include "trace/precise/tracer.h"

/* At start-up. False if there is no memory. */
bool trace_init(void);

/* The first of a list. */
struct tracer *trace_tracers(void);

/* In this order. */
void trace_roots(struct marker *leader);
void trace_closure(bool with_helpers);
void trace_weak(void);
struct trace_totals trace_finish(void);
