/* Objects that are to be finalized, and the queues that they enter when they die. */
#pragma once

#include "trace/precise/tracer.h"

#include <lucidgc/references.h>

/* For running threads. The first two return NULL or false if there is no memory. */
lgc_queue *queue_new(void);
bool queue_register(lgc_queue *queue, char *object);
void queue_free(lgc_queue *queue);
char *queue_take(lgc_queue *queue);

/* For a blocked thread. False if the time ran out. */
bool queue_wait(lgc_queue *queue, uint64_t timeout_ns);

/* What is queued is a root. Returns the work, as bytes to scan. */
size_t queues_trace_roots(struct tracer *leader);

/* Once nothing more can be reached: queues the objects that were not, and reaches them. False if none. */
bool queues_revive_dead(struct tracer *leader);

/* With the world stopped: the objects that are in a queue, and those that will enter one. */
void queues_visit_queued(void (*visit)(char *object, void *context), void *context);
void queues_visit_registered(void (*visit)(char *object, void *context), void *context);

/* The same work for a snapshot, in this order, a little in each pause. Each returns false once it is done. */
void queues_begin_slices(void);
bool queues_visit_queued_slice(void (*visit)(char *object, void *context), void *context);
void queues_begin_judging(void);
bool queues_judge_slice(void);
bool queues_revive_slice(void (*reach)(char *object, void *context), void *context);
bool queues_enter_slice(void);

/* Instead of the rest: takes all to be alive. */
void queues_abandon_slices(void);
