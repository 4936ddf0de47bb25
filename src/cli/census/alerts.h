/* A recording's census alerts: the last of each kind for each type, in order of their first. */
#pragma once

#include "cli/reading/recording.h"

enum {
    /* More than anyone reads. */
    ALERTS_MOST = 256,
};

enum alert_kind {
    ALERT_SHARE,
    ALERT_GROWTH,
    /* A JVM's alone. The last two are about no type. */
    ALERT_SIZE,
    ALERT_HEAP,
    ALERT_METASPACE,
};

extern const char *const alert_kind_names[];

struct alert {
    const char *type; /* or NULL */
    enum alert_kind kind;
    bool is_of_maximum; /* the share, or else of the heap's size then */
    int64_t gc_id;
    int64_t time_ns;
    int64_t bytes;
    double share;     /* of the heap, from 0 to 1 */
    int64_t censuses; /* in a row in which it had grown */
};

/* All zero when empty. */
struct alerts {
    const struct recorded_run *run; /* for alerts_listen */
    size_t count;
    struct alert all[ALERTS_MOST];
};

/* Takes a lucidgc.CensusAlert. */
void alerts_add(struct alerts *alerts, const struct jfr_event *event, const struct recorded_run *run);
/* Takes those of all runs. */
void alerts_listen(struct recording *recording, struct alerts *alerts);
