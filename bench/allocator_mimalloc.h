/* allocator.h over mimalloc. The mi_ names cannot bind to the C library's malloc by accident. */
#ifndef BENCH_ALLOCATOR_MIMALLOC_H
#define BENCH_ALLOCATOR_MIMALLOC_H

#include "imprecise.h"

#include <mimalloc.h>
#include <pthread.h>
#include <stdbool.h>

static inline bool allocator_start(size_t heap_bytes)
{
    (void)heap_bytes;
    return true;
}

static inline int allocator_create_thread(pthread_t *thread, void *(*body)(void *), void *argument)
{
    return pthread_create(thread, NULL, body, argument);
}

static inline int allocator_join_thread(pthread_t thread)
{
    return pthread_join(thread, NULL);
}

static inline void *allocator_allocate(UNUSED struct mutator mutator, UNUSED unsigned type, size_t size_bytes)
{
    return mi_malloc(size_bytes);
}

static inline void *allocator_allocate_pointer_free(UNUSED struct mutator mutator, UNUSED unsigned type,
                                                    size_t size_bytes)
{
    return mi_malloc(size_bytes);
}

static inline void allocator_free(void *object)
{
    mi_free(object);
}

static inline void allocator_settle(void)
{
}

static inline bool allocator_collects(void)
{
    return false;
}

static inline size_t allocator_heap_bytes(void)
{
    return 0;
}

static inline size_t allocator_collection_count(void)
{
    return 0;
}

#endif
