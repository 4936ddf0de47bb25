/* What the collector tells its listeners. Each fact is emitted once, so no two outputs can disagree. */
#pragma once

#include "events/census.h"
#include "events/sites.h"
#include "os/compiler.h"

#include <lucidgc/hooks.h>
#include <lucidgc/statistics.h>

/* The public headers say what each means, and give it its number. */
#define CYCLE_TYPES(X)                                                                                       \
    X(CYCLE_GLOBAL, "global")                                                                                \
    X(CYCLE_SCAVENGE, "scavenge")                                                                            \
    X(CYCLE_EPSILON, "epsilon")                                                                              \
    X(CYCLE_PARTIAL, "partial gc")                                                                           \
    X(CYCLE_GLOBAL_MARK, "global mark phase") X(CYCLE_BALANCED_GLOBAL, "global garbage collect")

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
    X(CAUSE_CHECKPOINT, "checkpoint")                                                                        \
    X(CAUSE_CENSUS, "census") X(CAUSE_COMPLETION, "completion")

#define PHASES(X)                                                                                            \
    X(PHASE_STOP, "stop")                                                                                    \
    X(PHASE_ROOTS, "roots")                                                                                  \
    X(PHASE_MARK, "mark")                                                                                    \
    X(PHASE_WEAK, "weak")                                                                                    \
    X(PHASE_SWEEP, "sweep")                                                                                  \
    X(PHASE_RESUME, "resume")                                                                                \
    X(PHASE_RECLAIM, "reclaim")                                                                              \
    X(PHASE_COPY, "copy")                                                                                    \
    X(PHASE_COMPACT, "compact")                                                                              \
    X(PHASE_CARDS, "cards")                                                                                  \
    X(PHASE_CONCURRENT_MARK, "concurrent-mark") X(PHASE_CONCURRENT_SWEEP, "concurrent-sweep")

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
/* For one bit of enum unfinished_work. */
const char *unfinished_work_name(unsigned work);

struct heap_summary {
    size_t used_bytes;
    size_t capacity_bytes;
};

/* A pool is one or more of these. */
enum heap_part {
    PART_EDEN,
    PART_SURVIVOR,
    PART_SMALL,
    PART_LARGE,
    PART_UNTAKEN, /* blocks that no other part has; they are open to small objects */
    PART_COUNT,
};

struct heap_parts {
    struct heap_summary of[PART_COUNT];
};

enum part_set {
    PARTS_EDEN = 1 << PART_EDEN,
    PARTS_SURVIVOR = 1 << PART_SURVIVOR,
    PARTS_UNTAKEN = 1 << PART_UNTAKEN,
    PARTS_SMALL = 1 << PART_SMALL | PARTS_UNTAKEN,
    PARTS_LARGE = 1 << PART_LARGE,
    PARTS_NURSERY = PARTS_EDEN | PARTS_SURVIVOR,
    PARTS_TENURED = PARTS_SMALL | PARTS_LARGE,
    PARTS_ALL = PARTS_NURSERY | PARTS_TENURED,
};

struct heap_summary heap_parts_sum(const struct heap_parts *parts, unsigned set);

/* Boehm's short links are weak, and its long ones phantom. */
enum reference_type {
    REFERENCE_SOFT,
    REFERENCE_WEAK,
    REFERENCE_FINAL,
    REFERENCE_PHANTOM,
    REFERENCE_TYPE_COUNT,
};

enum {
    AGE_COUNT = 16
};

enum pause_kind {
    PAUSE_WHOLE, /* the only one of its cycle */
    /* Those of a concurrent cycle. If the final one also sweeps, there is no closing one. */
    PAUSE_INITIAL,
    PAUSE_INCREMENT,
    PAUSE_FINAL, /* marking ends in it */
    PAUSE_CLOSING,
};

enum unfinished_work {
    UNFINISHED_TRACING = 1,
    UNFINISHED_TYPE_SCANNING = 2, /* of objects that only a callback of the program's can scan */
    UNFINISHED_CARD_CLEANING = 4,
    UNFINISHED_SWEEPING = 8,
};

#define FOR_EACH_UNFINISHED(work, set)                                                                       \
    for (unsigned(work) = UNFINISHED_TRACING; (work) <= UNFINISHED_SWEEPING; (work) <<= 1)                   \
        if ((set) & (work))

/* Of a concurrent cycle that is finished in a pause. */
struct halt_record {
    const char *reason; /* NULL if it has not been halted */
    enum phase phase;
    unsigned unfinished;
};

struct concurrent_record {
    size_t expected_work_bytes;
    size_t runway_bytes; /* that the program may allocate before marking is to be done */
    size_t traced_by_program_bytes;
    size_t traced_in_background_bytes;
    size_t cleaned_cards; /* or pages */
};

/* A cycle so far; complete at its end. Times count from the start of the collector. */
struct cycle_record {
    uint64_t id;                /* unique in the process, from 1 */
    enum cycle_type type;       /* global, scavenge or epsilon */
    enum cycle_type shown_type; /* what its policy calls that */
    enum cycle_cause cause;
    const char *reason;
    bool abandoned;       /* stopped by the program before anything was reclaimed */
    bool is_requested;    /* by the program or its operator */
    bool ran_out_of_room; /* to copy into, so some objects stayed where they were */
    size_t request_bytes; /* of the allocation that set it off, if one did */
    bool is_compacting;   /* so its traces after the first find nothing new */
    bool request_is_met;  /* or can now be */
    bool is_concurrent;   /* the program runs between its pauses, and local cycles may */
    bool is_sweeping;     /* a concurrent one, between its two measurements */
    struct concurrent_record concurrent;
    struct halt_record halt;
    enum pause_kind pause_kind; /* of the last that has begun */
    unsigned pause_count;       /* of those that have begun */
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t last_pause_start_ns;
    uint64_t before_ns; /* when `before` was taken, near enough */
    uint64_t total_pause_ns;
    uint64_t longest_pause_ns;
    uint64_t phase_ns[PHASE_COUNT];
    struct heap_summary before;
    struct heap_summary after;
    struct heap_parts parts_before;
    struct heap_parts parts_after;
    /* By the program until now: all, and the large objects among that. */
    size_t allocated_bytes;
    size_t large_allocated_bytes;
    size_t live_objects;
    size_t scanned_objects; /* the live ones that may hold references */
    size_t scanned_bytes;
    size_t cleared_references[REFERENCE_TYPE_COUNT];
    unsigned tenure_threshold;
    size_t bytes_by_age[AGE_COUNT]; /* of the copied ones, by their new age */
    size_t copied_objects;
    size_t promoted_objects;
    size_t copied_bytes;
    size_t promoted_bytes;
    size_t compacted_bytes;
    size_t eden_regions; /* these two are what a partial collection has emptied */
    size_t old_regions;
    unsigned markers; /* threads that took part */
    uint64_t main_cpu_ns;
    uint64_t worker_cpu_ns;
    uint64_t system_cpu_ns; /* the kernel's part of both; 0 unless events_want_system_time */
    unsigned stopped_threads;
};

static inline uint64_t cycle_user_cpu_ns(const struct cycle_record *cycle)
{
    return cycle->main_cpu_ns + cycle->worker_cpu_ns - cycle->system_cpu_ns;
}

enum event_type {
    EVENT_CYCLE_START,
    EVENT_CYCLE_END,
    EVENT_PAUSE_START,
    EVENT_PAUSE_END,
    EVENT_PHASE_START,
    EVENT_PHASE_END,
    EVENT_CYCLE_HALTED, /* before the pause that finishes it */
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
    /* In a pause: the cycle's figures for before, and then those for after, have just been taken. A
     * concurrent cycle takes them when marking ends, and when sweeping does. */
    EVENT_MEASURED_BEFORE,
    EVENT_MEASURED_AFTER,
    EVENT_THREAD_ENDING, /* on that thread */
    EVENT_MARK,
    EVENT_ALLOCATION_PROFILE,
    EVENT_FREE_MEMORY,
    EVENT_FRAGMENTATION,
    /* In a pause: a trace has ended, weak references and finalizers included, and has not been swept. It
     * shows what has survived, and where that is now. Compaction traces again. */
    EVENT_MARKED,
    /* These three come after the pause, before their cycle's end. */
    EVENT_CENSUS,
    EVENT_CENSUS_ALERT,
    EVENT_TYPE_REFERENCES,
    EVENT_SITES,    /* what events/sites.h describes */
    EVENT_FALLBACK, /* once: the kernel does not track written pages, so all marking is in full */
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

struct resize_record {
    size_t old_bytes;
    struct heap_summary heap;
};

struct mark_record {
    const char *name;
    const char *text;
};

enum statistics_moment {
    AT_COLLECTION_START,
    AT_COMPACTION_START,
    AT_COLLECTION_END,
    AT_OUTPUT_END, /* outside any cycle */
};

const char *statistics_moment_name(enum statistics_moment moment);
const char *area_name(lgc_area area);

struct statistics_record {
    enum statistics_moment moment;
    lgc_area area;
    union {
        const lgc_allocation_profile *profile;
        const lgc_free_memory *free_memory;
        const lgc_fragmentation *fragmentation;
    };
};

struct event {
    enum event_type type;
    uint64_t time_ns;
    uint64_t duration_ns;             /* until then, of a pause, a phase or a mark */
    const struct cycle_record *cycle; /* for cycles, pauses, phases, and what happens in them */
    union {
        enum phase phase;
        uintptr_t thread; /* a pthread_t */
        struct resize_record resize;
        struct mark_record mark;
        const struct census_record *census;
        struct alert_record alert;
        struct references_record references;
        const struct sites_record *sites;
        struct statistics_record statistics;
        const void *object;
        const char *reason;
        struct allocation_record allocation;
        struct crossing_record crossing;
        struct unloading_record unloading;
    };
};

/* Called with the collector lock held. Between the start and end of a pause the world is stopped,
 * and a listener must not call malloc, stdio or the loader. */
struct listener {
    void (*notify)(const struct event *event);
    bool runs_program; /* so it comes after the others, which then have the event even if it never returns */
    struct listener *next;
};

void events_init(void);
uint64_t events_now_ns(void);
/* When that count began, by the calendar. */
uint64_t events_origin_unix_ns(void);

/* Asking the kernel costs two more system calls for each thread and cycle. */
INTERNAL bool events_want_system_time;

/* Both need the collector lock. */
void events_listen(struct listener *listener);
/* Stamps the event with the time, unless it has one. */
void events_emit(struct event event);

/* For the holder of the collector lock: whether it has been called by a listener. */
bool events_are_being_told(void);
