/* Allocation beyond a thread's bins: refill, then collect or grow, then collect harder. */
#pragma once

#include "policy/collector.h"
#include "trace/world.h"

struct request {
    unsigned kind;
    size_t bytes;
    size_t alignment; /* of a large object */
    bool batch;       /* a list of small objects instead of one */
    /* Written before any collection can see the new memory. */
    void **result;
};

/* Stores NULL and returns false if memory has run out. May run finalizers. */
bool allocate(struct mutator *self, const struct request *request);

/* Whether something must be seen to before the thread takes more memory. */
ALWAYS_INLINE bool allocate_has_chores(struct mutator *self)
{
    return collector.collect_every_bytes || mutator_is_blocked(self) ||
           atomic_load_explicit(&collector.owes_finalizers, memory_order_relaxed);
}

/* The usual case of allocate, for a thread whose bin is empty. NULL if it takes more than a refill. */
ALWAYS_INLINE void *allocate_by_refill(struct mutator *self, unsigned kind, unsigned size_class)
{
    if (UNLIKELY(allocate_has_chores(self)))
        return NULL;
    mutator_begin_unstoppable(self);
    void *object = allocator_refill(&self->allocator, kind, size_class);
    mutator_end_unstoppable(self);
    return object;
}
