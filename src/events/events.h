/* What the collector tells its listeners. Each fact is emitted once, so no two outputs can disagree. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CYCLE_TYPES(X) X(CYCLE_GLOBAL, "global")

#define CYCLE_CAUSES(X)                                                                                      \
    X(CAUSE_ALLOCATION, "allocation") /* the heap is full and the budget spent */                            \
    X(CAUSE_AGGRESSIVE, "aggressive") /* the last try before running out of memory */                        \
    X(CAUSE_EXPLICIT, "explicit")     /* the program asked */                                                \
    X(CAUSE_RELEASE, "release")       /* the program asked, and wants all free memory given back */          \
    X(CAUSE_STRESS, "stress")         /* the collect-every option */

/* In order. All but the last lie inside the pause. */
#define PHASES(X)                                                                                            \
    X(PHASE_STOP, "stop")                                                                                    \
    X(PHASE_ROOTS, "roots")                                                                                  \
    X(PHASE_MARK, "mark")                                                                                    \
    X(PHASE_WEAK, "weak")                                                                                    \
    X(PHASE_SWEEP, "sweep")                                                                                  \
    X(PHASE_RESUME, "resume")                                                                                \
    X(PHASE_RECLAIM, "reclaim")

#define AS_ENUMERATOR(enumerator, name) enumerator,
enum cycle_type {
    CYCLE_TYPES(AS_ENUMERATOR)
};
enum cycle_cause {
    CYCLE_CAUSES(AS_ENUMERATOR)
};
enum phase {
    PHASES(AS_ENUMERATOR) PHASE_COUNT
};
#undef AS_ENUMERATOR

const char *cycle_type_name(enum cycle_type type);
const char *cycle_cause_name(enum cycle_cause cause);
const char *phase_name(enum phase phase);

struct heap_summary {
    size_t used_bytes;
    size_t capacity_bytes;
};

/* A cycle so far; complete at its end. Times count from the start of the collector. */
struct cycle_record {
    uint64_t id; /* unique in the process, from 1 */
    enum cycle_type type;
    enum cycle_cause cause;
    bool abandoned; /* stopped by the program before anything was reclaimed */
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t total_pause_ns;
    uint64_t longest_pause_ns;
    uint64_t phase_ns[PHASE_COUNT];
    struct heap_summary before;
    struct heap_summary after;
    size_t live_objects;
    unsigned markers; /* threads that took part */
};

enum event_type {
    EVENT_CYCLE_START,
    EVENT_CYCLE_END,
    EVENT_PAUSE_START,
    EVENT_PAUSE_END,
    EVENT_PHASE_START,
    EVENT_PHASE_END,
    EVENT_THREAD_STOPPED,
    EVENT_THREAD_RESUMED,
    EVENT_HEAP_RESIZED,
    EVENT_FINALIZATION_CYCLE, /* a finalizable object reaches itself, so it can never be finalized */
    EVENT_OUT_OF_MEMORY,
};

struct event {
    enum event_type type;
    uint64_t time_ns;
    const struct cycle_record *cycle; /* for cycles, pauses and phases */
    union {
        enum phase phase;
        uintptr_t thread; /* a pthread_t */
        struct heap_summary heap;
        const void *object;
        size_t request_bytes;
    };
};

/* Called with the collector lock held. Between the start and end of a pause the world is stopped,
 * and a listener must not call malloc, stdio or the loader. */
struct listener {
    void (*notify)(const struct event *event);
    struct listener *next;
};

void events_init(void);
uint64_t events_now_ns(void);

/* Both need the collector lock. */
void events_listen(struct listener *listener);
/* Stamps the event with the time, unless it has one. */
void events_emit(struct event event);
