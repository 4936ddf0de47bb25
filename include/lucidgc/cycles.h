/* Collectors, their cycles, and asking for one. Times count from the start of the collector. */
#ifndef LUCIDGC_CYCLES_H
#define LUCIDGC_CYCLES_H

#include "base.h"

/* Those marked * may be passed to lgc_collect. */
typedef enum lgc_cause {
    LGC_CAUSE_ALLOCATION = 0, /* * the normal one: a space is full */
    LGC_CAUSE_AGGRESSIVE = 1, /* * the first was not enough: clears soft references and compacts fully */
    LGC_CAUSE_EXPLICIT = 2,   /* * the program asked; compacts if the heap is fragmented */
    LGC_CAUSE_RELEASE = 3,    /* * native memory ran out: aggressive, and gives back all that it can */
    LGC_CAUSE_STRESS = 4,     /* the option collect-every */
    LGC_CAUSE_EXPLICIT_NO_COMPACTION = 5, /* * */
    /* Collecting takes nearly all the time and frees nearly nothing. If this aggressive cycle does no
     * better, the allocation fails. */
    LGC_CAUSE_EXCESSIVE = 6,
    LGC_CAUSE_PERCOLATE = 7,             /* a local collection became global, for lack of tenured room */
    LGC_CAUSE_PERCOLATE_UNLOADING = 8,   /* because many loaders or anonymous types have been made */
    LGC_CAUSE_PERCOLATE_CRITICAL = 9,    /* because a critical region forbids moving */
    LGC_CAUSE_PERCOLATE_AGGRESSIVE = 10, /* for lack of room again, straight after the last time */
    LGC_CAUSE_DUMP = 11,                 /* * compacts fully, so that a dump is small */
    LGC_CAUSE_IDLE = 12,                 /* * compacts fully and gives back free memory */
    LGC_CAUSE_CHECKPOINT = 13,           /* the same, from lgc_checkpoint */
    LGC_CAUSE_CENSUS = 14,               /* for a census on request, by timer or at exit */
    /* A concurrent cycle that was halted and finished in a pause. It began with another cause. */
    LGC_CAUSE_COMPLETION = 15,
} lgc_cause;

typedef enum lgc_cycle_type {
    LGC_CYCLE_GLOBAL = 0,
    LGC_CYCLE_SCAVENGE = 1,
    LGC_CYCLE_EPSILON = 2, /* what lgc_collect runs under nogc: it frees nothing */
    /* Those of balanced. The last is what lgc_collect runs there. */
    LGC_CYCLE_PARTIAL = 3,
    LGC_CYCLE_GLOBAL_MARK = 4,
    LGC_CYCLE_BALANCED_GLOBAL = 5,
} lgc_cycle_type;

typedef enum lgc_phase {
    LGC_PHASE_STOP = 0,
    LGC_PHASE_ROOTS = 1,
    LGC_PHASE_MARK = 2,
    LGC_PHASE_WEAK = 3,
    LGC_PHASE_SWEEP = 4,
    LGC_PHASE_RESUME = 5,
    LGC_PHASE_RECLAIM = 6, /* after the pause */
    LGC_PHASE_COPY = 7,    /* a scavenge's, instead of marking */
    LGC_PHASE_COMPACT = 8,
    LGC_PHASE_CARDS = 9, /* taking what the program has changed during concurrent marking */
    /* These two last for many pauses, and other phases and local cycles come and go within them. */
    LGC_PHASE_CONCURRENT_MARK = 10,
    LGC_PHASE_CONCURRENT_SWEEP = 11,
} lgc_phase;

/* The words that the log uses. NULL for a value that is none of the above. They are not safepoints. */
LGC_API const char *lgc_cause_name(lgc_cause cause);
LGC_API const char *lgc_cycle_type_name(lgc_cycle_type type);
LGC_API const char *lgc_phase_name(lgc_phase phase);

/* Collects the whole heap. False if no cycle ran: the option explicit-gc is off and the cause is one of the
 * two explicit ones, the program has disabled collection, or the caller is a hook. */
LGC_API bool lgc_collect(lgc_cause cause);

/* Collects the nursery, with the cause LGC_CAUSE_ALLOCATION. It may percolate, and is a global collection
 * under a policy without a nursery. */
LGC_API bool lgc_collect_local(void);

/* Holds every other attached thread at a safepoint, until the same thread resumes them.
 * Meanwhile it may collect and use the rest of this interface. The pairs nest.
 * With Boehm's interface they stop wherever they are, so keep away from malloc and stdio. */
LGC_API void lgc_stop_world(void);
LGC_API void lgc_resume_world(void);

typedef struct lgc_cycle {
    uint64_t id; /* unique in the process, from 1 */
    lgc_cycle_type type;
    lgc_cause cause;
    const char *reason; /* what set it off, such as "nursery full" or "requested" */
    uint64_t start_ns;
    uint64_t end_ns; /* 0 until it has ended */
    uint64_t longest_pause_ns;
    uint64_t total_pause_ns;
    size_t used_bytes_before;
    size_t used_bytes_after;
    size_t total_bytes_before;
    size_t total_bytes_after;
    size_t copied_bytes;    /* within the nursery */
    size_t promoted_bytes;  /* out of it */
    size_t compacted_bytes; /* within the tenured space */
    unsigned threads;       /* that took part, the collecting one included */
} lgc_cycle;

/* In a hook, the cycle that the event belongs to, so far. Elsewhere, all zero. */
LGC_API void lgc_get_current_cycle(lgc_cycle *cycle, size_t cycle_bytes);

/* The last cycle that a collector has ended; all zero if there is none, or no such collector. */
LGC_API void lgc_get_last_cycle(size_t collector, lgc_cycle *cycle, size_t cycle_bytes);

typedef struct lgc_collector {
    const char *name;
    const char *action; /* "end of minor GC" or "end of major GC" */
    bool is_local;
    uint64_t cycles; /* that have ended */
    uint64_t total_pause_ns;
} lgc_collector;

/* Fills in up to `capacity` collectors and returns how many there are. Other functions name a collector by
 * its index here, which never changes. The last is the one that lgc_collect runs. */
LGC_API size_t lgc_get_collectors(lgc_collector *collectors, size_t capacity, size_t collector_bytes);

LGC_API bool lgc_collector_manages(size_t collector, size_t pool);

typedef struct lgc_statistics {
    uint64_t cycles; /* of all collectors, that have ended */
    /* The scavenges that an object now survives in the nursery before it is promoted; 0 without one. */
    unsigned tenure_threshold;

    /* CPU time in cycles: of whichever thread ran each, and of the workers that helped. */
    uint64_t main_cpu_ns;
    uint64_t worker_cpu_ns;
    /* Both include the collecting thread: how many may work, and how many did in the last cycle. */
    unsigned most_threads;
    unsigned last_threads;

    uint64_t unloaded_loaders;
    uint64_t unloaded_types;
    uint64_t unloaded_anonymous_types; /* some of unloaded_types */

    uint64_t created_continuations;
    uint64_t started_continuations;
    uint64_t finished_continuations;
    uint64_t released_continuations; /* tracked ones that died unfinished */
} lgc_statistics;

LGC_API void lgc_get_statistics(lgc_statistics *statistics, size_t statistics_bytes);

#endif
