/* What only the HotSpot agent records: its JVM, censuses, incidents and resource log. Runs are added up. */
#pragma once

#include "cli/reading/recording.h"

enum {
    /* The latest so many are kept. */
    AGENT_LOG_MOST_INCIDENTS = 32,
};

/* Its texts may be NULL. */
struct incident {
    uint64_t run_number;
    int64_t time_ns;
    const char *kind, *detail, *archive;
};

/* Shares of all the machine's processors. */
struct load {
    double busy_ns, measured_ns;
    double peak;
};

/* A peak or a sum is JFR_ABSENT if no entry has it. */
struct resource_log {
    uint64_t entry_count;
    double duration_ns;
    struct load process, machine;
    int64_t peak_resident_bytes, peak_metaspace_bytes, peak_threads, peak_java_threads;
    int64_t safepoints, safepoint_ns, contended_monitors;
};

struct agent_log {
    bool is_present;
    const char *jvm_name, *jvm_version, *method, *reason; /* the last; each may be NULL */
    int64_t census_count, discarded_count;
    uint64_t incident_count, heap_incident_count, metaspace_incident_count;
    size_t kept_incident_count;
    struct incident incidents[AGENT_LOG_MOST_INCIDENTS];
    struct resource_log resources;

    const struct recorded_run *run;
    int64_t discarded_in_run;
};

/* `log` is all zero. */
void agent_log_listen(struct recording *recording, struct agent_log *log);

/* NaN if it was never measured. */
double load_mean(const struct load *load);
/* Of a lucidgc.Resources. NaN if it is not there. */
double agent_log_process_load(const struct jfr_event *event);
