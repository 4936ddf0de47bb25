/* Handles: slots that never move, in pages which a scavenge skips unless one has been given a young value. */
#pragma once

#include "trace/precise/tracer.h"

/* For running threads. NULL if there is no memory. */
uintptr_t *handle_new(uintptr_t value);
void handle_set(uintptr_t *handle, uintptr_t value);
void handle_free(uintptr_t *handle);
bool handle_is_in_use(const uintptr_t *handle);

/* With the world stopped. */
void handles_visit_all(lgc_visitor *visitor);
void handles_trace_young(struct tracer *leader);

/* The handles that there are at the first call, a few in each pause. False if none is left. */
void handles_begin_slices(void);
bool handles_visit_slice(lgc_visitor *visitor);
