/* Starting on first use, and keeping the engine in step with the exported variables. */
#pragma once

#include "boehm/abi.h"
#include "trace/mutator.h"

/* Guarded by the collector lock. */
struct door {
    bool started; /* also read without the lock */
    bool shut_down;
    bool executable_heap;
    bool threads_enabled; /* the program has said that it may have threads */
    bool has_procedures;  /* it has mark procedures of its own */
    /* Requests from this size on are looked at one by one. Also read without the lock. */
    size_t least_seen_bytes;
};

INTERNAL struct door door;

/* Starts the collector if need be, and attaches the caller. NULL if there is no memory for that. */
struct mutator *door_attach(void);

static inline struct mutator *door_try_enter(void)
{
    struct mutator *self = current_mutator;
    return LIKELY(self) ? self : door_attach();
}

/* For a call that has no way to report failure. */
struct mutator *door_attach_or_abort(void);

static inline struct mutator *door_enter(void)
{
    struct mutator *self = current_mutator;
    return LIKELY(self) ? self : door_attach_or_abort();
}

static inline void door_start(void)
{
    if (UNLIKELY(!__atomic_load_n(&door.started, __ATOMIC_ACQUIRE)))
        GC_init();
}

/* Copies the exported variables, which programs assign directly. Needs the collector lock. */
void door_refresh(void);

/* Whether the program has set GC_push_other_roots. */
bool door_has_root_callback(void);

/* A setter and a getter of a variable, with or without the collector lock. */
#define DEFINE_ACCESSORS(name, type, variable)                                                               \
    void GC_set_##name(type value)                                                                           \
    {                                                                                                        \
        (variable) = value;                                                                                  \
    }                                                                                                        \
    type GC_get_##name(void)                                                                                 \
    {                                                                                                        \
        return variable;                                                                                     \
    }

#define DEFINE_LOCKED_ACCESSORS(name, type, variable)                                                        \
    void GC_set_##name(type value)                                                                           \
    {                                                                                                        \
        collector_lock();                                                                                    \
        (variable) = value;                                                                                  \
        collector_unlock();                                                                                  \
    }                                                                                                        \
    type GC_get_##name(void)                                                                                 \
    {                                                                                                        \
        return variable;                                                                                     \
    }
