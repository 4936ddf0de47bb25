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
    /* Instead of the bins, for precise objects. `bytes` is then the room that it needs in the heap. */
    void *(*attempt)(struct mutator *self, const struct request *request);
    size_t object_bytes; /* as the program sees it */
};

/* Stores NULL and returns false if memory has run out. May run finalizers. */
bool allocate(struct mutator *self, const struct request *request);

/* Its last part, once an attempt has failed: grows or collects, and tries again. */
bool allocate_in_full_heap(struct mutator *self, const struct request *request);

/* Runs a cycle, and tries the request before any other thread can allocate. Needs the collector lock. */
bool allocate_after_cycle(struct mutator *self, const struct request *request, struct cycle_order order);

/* After a change to any reason for collector.watches_allocation. Needs the collector lock. */
void allocate_review_chores(void);

/* Whether something must be seen to before the thread takes more memory. */
ALWAYS_INLINE bool allocate_has_chores(struct mutator *self)
{
    return __atomic_load_n(&collector.chores, __ATOMIC_RELAXED) || heap_doorbell_has_rung() ||
           mutator_is_blocked(self);
}

/* The same as the next, if there is no chore but sampling, or a cycle that wants nothing now. */
void *allocate_by_sampled_refill(struct mutator *self, unsigned kind, unsigned size_class);

/* The usual case of allocate, for a thread whose bin is empty. NULL if it takes more than a refill. */
ALWAYS_INLINE void *allocate_by_refill(struct mutator *self, unsigned kind, unsigned size_class)
{
    if (UNLIKELY(allocate_has_chores(self)))
        return allocate_by_sampled_refill(self, kind, size_class);
    mutator_begin_unstoppable(self);
    void *object = allocator_refill(&self->allocator, kind, size_class);
    mutator_end_unstoppable(self);
    return object;
}
