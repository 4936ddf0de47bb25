/* Allocation beyond a thread's bins: refill, then collect or grow, then collect harder. */
#pragma once

#include "trace/mutator.h"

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
