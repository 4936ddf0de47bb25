/* Finalizers: procedures to run on objects that have died. Everything needs the collector lock. */
#pragma once

#include "trace/address_map.h"
#include "trace/marker.h"

/* What a dead object does to the finalization of those that it reaches. */
enum finalizer_order {
    ORDER_TOPOLOGICAL, /* they wait until it has been finalized */
    ORDER_IGNORE_SELF, /* the same, but its pointers to itself do not count */
    ORDER_NONE,        /* they are finalized in the same cycle */
    ORDER_LAST,        /* topological, and it also waits for unordered objects that reach it */
};

struct finalizer {
    struct map_entry entry; /* the key is the object, and the tag its order */
    void (*run)(void *object, void *data);
    void *data;
};

struct finalizers {
    struct address_map registered;
    /* Those whose object has died, in order; `ready_first` have been taken already. */
    struct buffer ready;
    size_t ready_first, ready_end;
    /* Since the last collection. */
    size_t added;
    /* Objects that the last collection made ready, at the end of the queue. */
    size_t newly_ready;
};

INTERNAL struct finalizers finalizers;

/* Replaces the object's finalizer, or removes it if `run` is NULL, and stores the old one, or zeros,
 * in *previous. False if there is no memory. */
bool finalizers_set(struct finalizer finalizer, struct finalizer *previous);

/* May also be asked without the lock. */
static inline bool finalizers_are_ready(void)
{
    return __atomic_load_n(&finalizers.ready_first, __ATOMIC_RELAXED) !=
           __atomic_load_n(&finalizers.ready_end, __ATOMIC_RELAXED);
}

bool finalizers_take_ready(struct finalizer *finalizer);

/* Makes every registered finalizer ready, whether or not its object is dead. */
void finalizers_make_all_ready(void);

/* Their data, and the objects that are waiting for them, are roots. */
void finalizers_push_roots(struct marker *marker);

/* Its two halves: the same without beginning a collection's counts, and those alone. */
void finalizers_push_held(struct marker *marker);
void finalizers_restart_counts(void);

/* After marking: whether any finalizable object is unreached. */
bool finalizers_have_dead(void);

/* Makes those ready whose turn it is, and marks all that they and the waiting ones need. */
void finalizers_process(struct marker *marker);
