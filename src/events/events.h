/* What the collector tells its listeners. Each fact is emitted once, so no two outputs can disagree. */
#pragma once

#include <lucidgc/hooks.h>

/* The public headers say what each means, and give it its number. */
#define CYCLE_TYPES(X) X(CYCLE_GLOBAL, "global") X(CYCLE_SCAVENGE, "scavenge") X(CYCLE_EPSILON, "epsilon")

#define CYCLE_CAUSES(X)                                                                                      \
    X(CAUSE_ALLOCATION, "allocation")                                                                        \
    X(CAUSE_AGGRESSIVE, "aggressive")                                                                        \
    X(CAUSE_EXPLICIT, "explicit")                                                                            \
    X(CAUSE_RELEASE, "release")                                                                              \
    X(CAUSE_STRESS, "stress")                                                                                \
    X(CAUSE_EXPLICIT_NO_COMPACTION, "explicit-no-compaction")                                                \
    X(CAUSE_EXCESSIVE, "excessive")                                                                          \
    X(CAUSE_PERCOLATE, "percolate")                                                                          \
    X(CAUSE_PERCOLATE_UNLOADING, "percolate-unloading")                                                      \
    X(CAUSE_PERCOLATE_CRITICAL, "percolate-critical")                                                        \
    X(CAUSE_PERCOLATE_AGGRESSIVE, "percolate-aggressive")                                                    \
    X(CAUSE_DUMP, "dump")                                                                                    \
    X(CAUSE_IDLE, "idle")                                                                                    \
    X(CAUSE_CHECKPOINT, "checkpoint")

#define PHASES(X)                                                                                            \
    X(PHASE_STOP, "stop")                                                                                    \
    X(PHASE_ROOTS, "roots")                                                                                  \
    X(PHASE_MARK, "mark")                                                                                    \
    X(PHASE_WEAK, "weak")                                                                                    \
    X(PHASE_SWEEP, "sweep")                                                                                  \
    X(PHASE_RESUME, "resume")                                                                                \
    X(PHASE_RECLAIM, "reclaim")                                                                              \
    X(PHASE_COPY, "copy")                                                                                    \
    X(PHASE_COMPACT, "compact")

#define AS_ENUMERATOR(enumerator, name) enumerator = LGC_##enumerator,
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

/* NULL for an unknown value. */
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
    const char *reason;
    bool abandoned; /* stopped by the program before anything was reclaimed */
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t total_pause_ns;
    uint64_t longest_pause_ns;
    uint64_t phase_ns[PHASE_COUNT];
    struct heap_summary before;
    struct heap_summary after;
    size_t live_objects;
    size_t copied_bytes;
    size_t promoted_bytes;
    size_t compacted_bytes;
    unsigned markers; /* threads that took part */
    uint64_t main_cpu_ns;
    uint64_t worker_cpu_ns;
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
    EVENT_COMPACTION_START,
    EVENT_THRESHOLD_CROSSED,
    EVENT_ALLOCATION_SAMPLED,
    EVENT_ALLOCATION_IN_RANGE,
    EVENT_TYPE_UNLOADED,
    EVENT_LOADER_UNLOADED,
    EVENT_REINITIALIZED,
};

struct allocation_record {
    const void *object; /* NULL if memory has run out */
    size_t bytes;
    lgc_type type;
};

struct crossing_record {
    unsigned pool;
    lgc_threshold threshold;
    size_t used_bytes;
};

struct unloading_record {
    const char *name;
    void *data;
    lgc_type type;
};

struct event {
    enum event_type type;
    uint64_t time_ns;
    const struct cycle_record *cycle; /* for cycles, pauses, phases, compaction and unloading */
    union {
        enum phase phase;
        uintptr_t thread; /* a pthread_t */
        struct heap_summary heap;
        const void *object;
        struct allocation_record allocation;
        struct crossing_record crossing;
        struct unloading_record unloading;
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

/* For the holder of the collector lock: whether it has been called by a listener. */
bool events_are_being_told(void);
