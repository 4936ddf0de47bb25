/* Where a recording's objects were allocated, by stack and type. Of several runs, the last that has samples.
 *
 *     struct sites *sites = sites_listen(recording);
 *     recording_read(recording); */
#pragma once

#include "cli/census/history.h"
#include "cli/census/stacks.h"

enum live_source {
    LIVE_SOURCE_NONE,
    LIVE_SOURCE_ESTIMATES, /* lucidgc.LiveSite: totals, scaled up from the samples */
    LIVE_SOURCE_SAMPLES,   /* jdk.OldObjectSample: only the sampled objects, and before JDK 21 no sizes */
};

struct allocation_site {
    const struct stack *stack;
    const char *type;
    struct amount live; /* in the last whole batch */
    int64_t allocated_bytes;
};

/* Complete once the recording has been read. */
struct sites {
    struct recorded_run run;
    enum live_source source;
    int64_t time_ns; /* of the batch */
    struct amount live;
    int64_t allocated_bytes;
    size_t count;
    struct allocation_site *all; /* the most live bytes first, then the most allocated */
    struct sites_reading *reading;
};

struct sites *sites_listen(struct recording *recording);
void sites_free(struct sites *sites);
