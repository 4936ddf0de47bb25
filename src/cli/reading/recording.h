/* Reads a file as a sequence of runs, one for each process that wrote it, and tells listeners. */
#pragma once

#include "formats/reading/jfr_reader.h"

enum runtime {
    RUNTIME_UNKNOWN,
    RUNTIME_JVM, /* its own recorder */
    RUNTIME_LUCIDGC,
    RUNTIME_AGENT, /* ours, in a JVM */
};

/* What is known of a run so far. What is not is NULL or JFR_ABSENT. */
struct recorded_run {
    uint64_t number; /* from 1 */
    enum runtime runtime;
    int64_t pid;
    const char *program, *version, *door, *policy;
    const char *young_collector, *old_collector;
    int64_t configured_maximum_bytes;
    int64_t origin_epoch_ns;
    int64_t start_ns; /* of what the file has of it */
    int64_t end_ns;
    uint64_t chunk_serial; /* of the chunk being read; no other that the command reads has it */
    bool is_cut_off;       /* that chunk, so its last events may be part of a batch only */
};

struct event_handler {
    const char *event_name; /* NULL ends a list */
    void (*handle)(void *context, const struct jfr_event *event);
};

/* Ends the process if the file cannot be opened or is no recording. */
struct recording *recording_open(const char *path);
/* With another name for messages, which outlives it. */
struct recording *recording_open_as(const char *path, const char *name);

/* Always describes the run that is being read. */
const struct recorded_run *recording_run(const struct recording *recording);

/* Listeners are told in the order in which they were added. */
void recording_listen(struct recording *recording, const struct event_handler *handlers,
                      void (*on_run_end)(void *context), void *context);

/* Reads to the end and frees the recording. Prints its warning, or ends the process with its error. */
void recording_read(struct recording *recording);

/* A count, size or length of time. JFR_ABSENT also for one that is negative. */
int64_t event_amount(struct jfr_value structure, const char *field);
/* Brought between 0 and 1. */
double event_fraction(struct jfr_value structure, const char *field);
