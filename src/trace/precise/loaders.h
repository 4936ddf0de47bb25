/* Loaders and anonymous types, and unloading them. */
#pragma once

#include "events/events.h"
#include "trace/precise/tracer.h"

/* For a running thread. It needs types.lock, and the loader is then traced. */
void loaders_add(lgc_loader *loader);

/* How many have been added since the last global trace. */
size_t loaders_recently_added(void);

/* A scavenge unloads nothing, so there their owners are roots. Returns the work, as bytes to scan. */
size_t loaders_trace_roots(struct tracer *leader);

/* Reaches the owners that a concurrent marker has found to be needed. They may have been young then. */
void loaders_trace_marked(struct tracer *leader);
void loaders_forget_marked(void);

/* Reaches the loaders of the anonymous types that have been reached. False if none was left to. */
bool loaders_resolve(struct tracer *leader);
bool loaders_reach_parents(void (*reach)(char *object, void *context), void *context);

/* After a global trace: sets aside those that it has not reached. */
void loaders_find_dead(void);

/* With the world running: tells of them and of their types, counts them and frees them. */
void loaders_unload(const struct cycle_record *cycle, lgc_statistics *statistics);
