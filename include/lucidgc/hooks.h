/* Hooks: functions that the collector calls when something happens.
 *
 * One hook runs at a time, on the thread that caused the event, which need not be attached, and no object
 * moves meanwhile. A hook may use management.h, but must not allocate from the heap, jump out, or wait for an
 * attached thread. Between the start and the end of a pause it must not touch objects either. In a program
 * that uses Boehm's interface, threads stop wherever they are, so it must then also keep away from malloc and
 * stdio. */
#ifndef LUCIDGC_HOOKS_H
#define LUCIDGC_HOOKS_H

#include "cycles.h"
#include "pools.h"

/* With the members of lgc_event that each sets. */
typedef enum lgc_event_kind {
    LGC_EVENT_CYCLE_START = 0,          /* cycle */
    LGC_EVENT_CYCLE_END = 1,            /* cycle */
    LGC_EVENT_PAUSE_START = 2,          /* cycle */
    LGC_EVENT_PAUSE_END = 3,            /* cycle */
    LGC_EVENT_PHASE_START = 4,          /* cycle, phase */
    LGC_EVENT_PHASE_END = 5,            /* cycle, phase */
    LGC_EVENT_COMPACTION_START = 6,     /* cycle */
    LGC_EVENT_HEAP_RESIZED = 7,         /* bytes: the new total */
    LGC_EVENT_THRESHOLD_CROSSED = 8,    /* pool, name, threshold, bytes: the used ones */
    LGC_EVENT_ALLOCATION_SAMPLED = 9,   /* object, type, bytes */
    LGC_EVENT_ALLOCATION_IN_RANGE = 10, /* object, type, bytes */
    LGC_EVENT_OUT_OF_MEMORY = 11,       /* type, bytes: the request, which is about to fail */
    LGC_EVENT_TYPE_UNLOADED = 12,       /* cycle, type, name, data */
    LGC_EVENT_LOADER_UNLOADED = 13,     /* cycle, name, data; after its types */
    LGC_EVENT_REINITIALIZED = 14,       /* by lgc_restore */
    LGC_EVENT_CENSUS = 15,              /* cycle (but for nogc), bytes; lgc_get_census has the rest */
    LGC_EVENT_CENSUS_ALERT = 16,        /* cycle (the same), alert, name and bytes of the type */
    LGC_EVENT_CYCLE_HALTED = 17,        /* cycle, phase, name: why it is being finished in a pause */
} lgc_event_kind;

/* With the option that says when. */
typedef enum lgc_alert {
    LGC_ALERT_SHARE = 1,  /* alert-share */
    LGC_ALERT_GROWTH = 2, /* alert-growth */
} lgc_alert;

#define LGC_EVENT_BIT(kind) (UINT64_C(1) << (kind))
#define LGC_ALL_EVENTS UINT64_MAX

/* Valid during the call. Members that the kind does not set are zero. It may gain members. */
typedef struct lgc_event {
    lgc_event_kind kind;
    uint64_t time_ns;
    const lgc_cycle *cycle;
    lgc_phase phase;
    size_t pool;
    lgc_threshold threshold;
    size_t bytes;
    const void *object; /* not yet seen by the program */
    lgc_type type;      /* 0 for Boehm's objects */
    const char *name;
    void *data;
    lgc_alert alert;
} lgc_event;

typedef struct lgc_hook lgc_hook;

/* Calls `notify` for the events whose LGC_EVENT_BIT is in `events`, after the hooks that were added earlier.
 * NULL if memory has run out. */
LGC_API lgc_hook *lgc_hook_add(uint64_t events, void (*notify)(const lgc_event *event, void *data),
                               void *data);

/* Once it returns, the hook is not running on another thread and is not called again. A hook may remove
 * itself or another. Removing NULL does nothing. */
LGC_API void lgc_hook_remove(lgc_hook *hook);

#endif
