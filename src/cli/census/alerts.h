/* A recording's census alerts: the last of each kind for each type, in order of their first. */
#pragma once

#include "cli/reading/recording.h"

enum {
    /* More than anyone reads. */
    ALERTS_MOST = 256,
};

struct alert {
    const char *type;
    bool is_growth; /* or else it passed a share */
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
