/* A hook that writes events down for the test to read afterwards. */
#pragma once

#include <lucidgc/management.h>

#define EVENT(kind) LGC_EVENT_BIT(LGC_EVENT_##kind)

struct record {
    lgc_event event;   /* its pointers are no longer valid */
    lgc_cycle cycle;   /* what event.cycle pointed to */
    lgc_cycle current; /* from lgc_get_current_cycle */
    char name[32];
    int64_t thread_id;
    uint64_t clock_ns; /* the system's monotonic clock */
};

struct recording {
    struct record *records;
    size_t count;
};

extern struct recording recording;

lgc_hook *record(uint64_t events);

size_t count_of_kind(lgc_event_kind kind);
size_t count_of_cause(lgc_cause cause);

/* These fail if there is none. */
const struct record *first_of_kind(lgc_event_kind kind);
const struct record *first_of_cause(lgc_cause cause);
const struct record *last_record(void);
