/* Which collector the JVM has, and what its counters say. All but collector_open may be called in a pause. */
#pragma once

#include "formats/description.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum collector_kind {
    COLLECTOR_SERIAL,
    COLLECTOR_PARALLEL,
    COLLECTOR_G1,
    COLLECTOR_OTHER,
};

/* In the order of the JVM's counters. */
enum collection_kind {
    COLLECTION_YOUNG,
    COLLECTION_FULL,
    COLLECTION_CONCURRENT, /* a pause of a concurrent cycle */
    COLLECTION_KINDS,
};

enum {
    CAUSE_BYTES = 64
};

/* Constant after collector_open. */
struct jvm_collector {
    enum collector_kind kind;
    const char *family;                  /* such as "G1" */
    const char *names[COLLECTION_KINDS]; /* as in HotSpot's recordings; NULL if it has no such collections */
    unsigned release;                    /* such as 17; 0 if the JVM is not HotSpot */
    bool has_counters;
    uintptr_t heap; /* its CollectedHeap */
    uintptr_t heap_start;
    size_t reserved_bytes;
    size_t max_bytes;
};

extern struct jvm_collector jvm_collector;

/* Once the JVM has started. */
void collector_open(size_t usable_bytes);

void collector_describe(struct description *description);

/* Each rises before its collection moves or frees anything. */
struct collection_counts {
    uint64_t of[COLLECTION_KINDS];
    uint32_t total; /* of the pauses of G1's concurrent cycle, only one counts */
};

struct collection_counts collector_counts(void);

/* The times are on the JVM's clock. The end is before the start during a collection. */
struct collection_times {
    uint64_t last_start_ns;
    uint64_t last_end_ns;
    uint64_t total_ns;
};

struct collection_times collector_times(enum collection_kind kind);

/* Of the collection under way, or else of the last. */
void collector_cause(char cause[CAUSE_BYTES]);
/* Of the last, unless the next has already replaced it. */
void collector_last_cause(char cause[CAUSE_BYTES]);
unsigned collector_tenuring_threshold(void);

/* By the calendar. Not in a pause. */
uint64_t collector_start_unix_ns(void);
