/* The part of allocator.h that only a precise collector needs, for the others.
 * An empty struct takes no room in an object and no register in a call. */
#ifndef BENCH_IMPRECISE_H
#define BENCH_IMPRECISE_H

#include <stdbool.h>
#include <stddef.h>

#define UNUSED __attribute__((unused))

struct header {
};
struct mutator {
};
struct frame {
};

static inline bool allocator_attach(UNUSED struct mutator *mutator)
{
    return true;
}

static inline void allocator_detach(UNUSED struct mutator mutator)
{
}

static inline bool allocator_define(UNUSED struct mutator mutator, UNUSED unsigned type,
                                    UNUSED const struct layout *layout)
{
    return true;
}

static inline void allocator_store(UNUSED struct mutator mutator, UNUSED void *object, void *slot,
                                   void *value)
{
    *(void **)slot = value;
}

static inline void allocator_push(UNUSED struct mutator mutator, UNUSED struct frame *frame,
                                  UNUSED void *slots, UNUSED size_t count)
{
}

static inline void allocator_pop(UNUSED struct mutator mutator, UNUSED struct frame *frame)
{
}

static inline bool allocator_add_globals(UNUSED struct mutator mutator, UNUSED void *globals,
                                         UNUSED size_t size_bytes)
{
    return true;
}

#endif
