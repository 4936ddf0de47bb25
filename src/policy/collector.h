/* The collector as a whole: its policy, its settings, and the way into a cycle. */
#pragma once

#include "os/clock.h"
#include "trace/mutator.h"
#include "trace/toggles.h"

struct cycle;

struct cycle_order {
    enum cycle_cause cause;
    const char *reason;
    size_t request_bytes; /* of the allocation that needs it */
    bool is_requested;    /* through the management interface */
    enum cycle_type type; /* a wish, which the policy may overrule */
    int (*should_abandon)(void);
    /* Runs after sweeping, before any other thread can allocate. Says whether the request has room. */
    bool (*first_claim)(void *context);
    void *context;
};

struct overlap_steps;

struct policy {
    const char *name;
    /* What it calls its cycles. Zero is global. */
    enum cycle_type local_type, global_type, concurrent_type;
    /* May change a cycle's type and cause before it begins. */
    void (*plan)(struct cycle_order *order);
    /* Each is NULL if the policy has no such cycle. */
    void (*collect)(struct cycle *cycle);
    void (*scavenge)(struct cycle *cycle);
    const struct overlap_steps *overlap; /* for global cycles that run beside the program */
    /* For a policy that allocates from bins and has scavenges; both may be NULL. The first stands in for
     * overlap_attend. The second may run a cycle for a full heap, before it grows or is collected globally.
     */
    void (*attend)(bool is_stress);
    void (*relieve)(size_t room_bytes, size_t request_bytes);
};

INTERNAL const struct policy optthruput_policy, nogc_policy;

/* Guarded by the collector lock. Every procedure may be NULL. */
struct collector {
    const struct policy *policy;
    size_t collect_every_bytes;
    unsigned markers;               /* 0: one for each processor */
    unsigned markers_at_checkpoint; /* 0 unless a checkpoint is in force */
    unsigned concurrent_threads;    /* 0: a quarter of the markers */
    unsigned tenure_threshold;
    bool fixed_team; /* the markers all work in every cycle, whether or not that pays */
    bool ignores_explicit_cycles;
    bool verify;

    /* The program's wishes. */
    bool disabled;
    bool only_when_forced; /* grows instead of collecting, for as long as it can */
    size_t extra_attempts; /* collections before giving up on an allocation */
    bool explicit_cycles_release;
    int (*should_abandon)(void);
    enum toggle_strength (*decide_toggle)(void *object);
    /* Brings all settings up to date before a decision, for a program that keeps them itself. */
    void (*refresh)(void);
    /* Runs after a cycle, with no lock held. */
    void (*run_finalizers)(void);
    /* For a running thread that has heard the doorbell, and holds no lock. A safepoint. */
    void (*answer_doorbell)(void);

    bool busy; /* in a cycle or a fork, or the program has stopped the world */
    uint64_t last_cycle_id;

    /* These need no lock. */
    atomic_bool awaits_loader;
    union {
        struct {
            bool watches_allocation;      /* every refill must go through allocate's slow path */
            atomic_bool owes_finalizers;  /* a cycle has left them to the next thread that refills a bin */
            atomic_bool lacks_forerunner; /* that thread is to start a helper: see policy/forerunner.h */
            _Alignas(uint32_t) bool samples_sites; /* refills go through policy/sampler.h */
            bool paces_cycles;                     /* refills of bins attend to policy/overlap.h */
        };
        uint32_t slow_chores; /* the first three, for one load */
        uint64_t chores;      /* and all */
    };
};

INTERNAL struct collector collector;

bool collector_init(void);

/* The marker of whichever thread runs a cycle. */
struct marker *collector_leader(void);

/* The most threads that may mark, the collecting one included. */
unsigned collector_marker_limit(void);

/* Has the next call of that ask the system again. */
void collector_forget_cpu_count(void);

/* The holder of the collector lock may be waiting for something that this thread holds: after so long,
 * most likely the loader's list. */
#define LOADER_PATIENCE_NS (100 * NS_PER_MS)

/* Takes the collector lock for something that can be left undone, unless that seems to be so. */
bool collector_lock_unless_stuck(void);

/* These four need the collector lock. */
static inline void collector_refresh(void)
{
    if (collector.refresh)
        collector.refresh();
}

static inline bool collector_can_collect(void)
{
    return collector.policy->collect && !collector.disabled && !collector.busy;
}

/* Runs `body` as the collector: nothing below the caller's frame is a root, and no other cycle can start.
 * The caller is attached and running. */
void *collector_enter(void *(*body)(void *context), void *context);

/* The same holds. A global one first halts any that is open. False if the cycle was abandoned. */
bool collector_run_cycle(struct cycle_order order);

/* These two take the lock themselves, and run finalizers afterwards. The caller is attached.
 * False if no cycle ran to its end. */
bool collector_collect(struct cycle_order order);
bool collector_collect_if_due(void);

/* The same, from a call in which the program does not expect its finalizers to run. */
void collector_collect_if_due_quietly(void);

static inline bool cause_is_explicit(enum cycle_cause cause)
{
    return cause == CAUSE_EXPLICIT || cause == CAUSE_EXPLICIT_NO_COMPACTION;
}

/* Whether all free memory is to go back to the system. */
static inline bool cause_releases(enum cycle_cause cause)
{
    return cause == CAUSE_RELEASE || cause == CAUSE_IDLE || cause == CAUSE_CHECKPOINT;
}

static inline void collector_listen_for_doorbell(void)
{
    if (UNLIKELY(heap_doorbell_has_rung()) && !collector_lock_depth)
        collector.answer_doorbell();
}

/* After a cycle, once the lock is released. */
static inline void collector_after_cycle(void)
{
    atomic_store_explicit(&collector.owes_finalizers, collector_lock_depth != 0, memory_order_relaxed);
    if (collector.run_finalizers && !collector_lock_depth)
        collector.run_finalizers();
}
