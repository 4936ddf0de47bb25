/* Every barrier that a runtime owes the collector, and what a runtime that forgot it would do instead. */
#pragma once

#include <lucidgc/lucidgc.h>

struct island;

/* The setting `omit` gives one by its number, as run_seeds.py does. But for the first, it is left out only
 * around objects that are old, so that no scavenge can be what misses it. */
enum barrier {
    BARRIER_NONE,
    BARRIER_YOUNG, /* lgc_store, of a young object in an old one */
    BARRIER_STORE,
    BARRIER_COPY,
    BARRIER_FILL,
    BARRIER_SWAP,
    BARRIER_WILL_CHANGE, /* for a field */
    BARRIER_OUTSIDE,     /* lgc_will_change, for a value that a callback finds outside the heap */
    BARRIER_SUSPENDED,   /* the same, for a continuation */
    BARRIER_HANDLE,
    BARRIER_SET_VALUE, /* of an ephemeron */
    BARRIER_READ,      /* of a reference's target and an ephemeron's value */
};

/* Once the collector has started. */
void barriers_init(void);

/* One of those that suit a field. */
enum barrier barrier_for_field(struct island *island);

/* Each of these leaves its barrier out if the island says so. */
void barrier_store(struct island *island, enum barrier barrier, void *object, void **slot, void *word);
void barrier_set_handle(struct island *island, lgc_handle *handle, void *word);
void barrier_set_value(struct island *island, void *ephemeron, void *word);
void *barrier_read_target(struct island *island, void *reference);
void *barrier_read_value(struct island *island, void *ephemeron);
