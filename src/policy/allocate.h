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

/* The usual case of that, for a thread whose bin is empty. NULL if it takes more than a refill. */
ALWAYS_INLINE void *allocate_by_refill(struct mutator *self, unsigned kind, unsigned size_class)
{
    if (UNLIKELY(collector.collect_every_bytes || mutator_is_blocked(self)))
        return NULL;
    mutator_begin_unstoppable(self);
    void *object = allocator_refill(&self->allocator, kind, size_class);
    mutator_end_unstoppable(self);
    return object;
}
