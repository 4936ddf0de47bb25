/* Joins the events of each cycle by their gcId. They come in any order, and cycles overlap. */
#pragma once

#include "cli/reading/recording.h"

struct heap_sample {
    int64_t time_ns; /* JFR_ABSENT if there is no sample */
    int64_t used_bytes;
    int64_t total_bytes;
    int64_t maximum_bytes; /* JFR_ABSENT also if the heap has no limit */
};

/* What the recording does not say is NULL or JFR_ABSENT. */
struct recorded_cycle {
    int64_t id;
    const char *collector, *cause, *reason;
    int64_t start_ns, end_ns;
    int64_t pause_ns, longest_pause_ns;
    int64_t pause_count;
    struct heap_sample before, after;
    int64_t allocated_bytes; /* since the collector's start */
    int64_t live_objects, copied_bytes, promoted_bytes, compacted_bytes, threads;
    int64_t user_cpu_ns, system_cpu_ns;
    bool is_young;      /* it collected the young generation alone */
    bool is_concurrent; /* known only of lucidgc's */
    bool is_abandoned;
    bool is_out_of_room;
};

/* Tells of each cycle that has a jdk.GarbageCollection event, in the order of their IDs.
 * Those of one run are all told before later listeners hear of its end. */
struct cycles *cycles_listen(struct recording *recording,
                             void (*on_cycle)(void *context, const struct recorded_cycle *cycle),
                             void *context);
/* Warns of events that came too late for their cycle, and frees. */
void cycles_finish(struct cycles *cycles);
