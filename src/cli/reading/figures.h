/* Everything that a summary says, gathered in one pass. Several runs are added up. */
#pragma once

#include "cli/census/alerts.h"
#include "cli/reading/agent_log.h"
#include "cli/reading/allocation.h"
#include "cli/reading/distribution.h"
#include "cli/reading/growth.h"
#include "cli/reading/tally.h"

/* The cycles that allocation forced while the heap could grow no further. */
struct time_at_maximum {
    uint64_t cycle_count;
    double pause_ns;
    double elapsed_ns; /* each from the end of the cycle before */
    int64_t maximum_bytes;
    enum runtime runtime;
};

struct figures {
    struct recorded_run last_run;
    int64_t start_epoch_ns;
    double duration_ns;

    uint64_t cycle_count;
    uint64_t forced_full_count; /* G1's fallback */
    uint64_t outrun_count;      /* concurrent cycles that allocation has halted */
    struct tally collectors, causes;
    struct distribution pauses;
    struct tally phases, concurrent_phases;
    struct allocation allocation;

    /* The heap in use after cycles. Each run's times follow on from those of the run before. */
    struct series after_whole_heap, after_any;
    struct growth growth; /* the largest of any run */
    int64_t peak_used_bytes, peak_total_bytes, total_bytes, maximum_bytes;
    struct time_at_maximum at_maximum;

    struct agent_log agent;
    struct alerts census_alerts;
    uint64_t out_of_memory_count;
    int64_t largest_refused_bytes;
    int64_t free_bytes, unusable_free_bytes; /* by the last estimate of fragmentation */
};

/* Ends the process if the recording cannot be read. */
struct figures *figures_gather(const char *path);
/* The same in two steps, before and after recording_read, for a pass that has other listeners. */
struct figures_gatherer *figures_listen(struct recording *recording);
struct figures *figures_finish(struct figures_gatherer *gatherer);
void figures_free(struct figures *figures);

/* Of the duration, between 0 and 1. NaN for a recording that has no duration. */
double figures_share(const struct figures *figures, double ns);
/* What stands for the live size: after cycles over the whole heap, if there are any. */
const struct series *figures_live(const struct figures *figures);

/* Ends with NULL. */
extern const char *const explicit_causes[];
