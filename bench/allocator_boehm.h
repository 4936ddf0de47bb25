/* allocator.h over the GC_ interface. The dynamic loader decides which libgc.so.1 serves it. */
#ifndef BENCH_ALLOCATOR_BOEHM_H
#define BENCH_ALLOCATOR_BOEHM_H

#include "imprecise.h"

#define GC_THREADS
#include <gc/gc.h>
#include <stdbool.h>

static inline bool allocator_start(size_t heap_bytes)
{
    GC_INIT();
    if (heap_bytes)
        GC_set_max_heap_size(heap_bytes);
    /* Without a retry, Boehm may report a full heap when its trigger rule has not yet asked for a cycle. */
    GC_set_max_retries(1);
    size_t initial_bytes = GC_get_heap_size();
    return initial_bytes >= heap_bytes || GC_expand_hp(heap_bytes - initial_bytes);
}

static inline int allocator_create_thread(pthread_t *thread, void *(*body)(void *), void *argument)
{
    return GC_pthread_create(thread, NULL, body, argument);
}

static inline int allocator_join_thread(pthread_t thread)
{
    return GC_pthread_join(thread, NULL);
}

static inline void *allocator_allocate(UNUSED struct mutator mutator, UNUSED unsigned type, size_t size_bytes)
{
    return GC_malloc(size_bytes);
}

static inline void *allocator_allocate_pointer_free(UNUSED struct mutator mutator, UNUSED unsigned type,
                                                    size_t size_bytes)
{
    return GC_malloc_atomic(size_bytes);
}

static inline void allocator_free(void *object)
{
    GC_free(object);
}

static inline void allocator_settle(void)
{
    GC_gcollect();
}

static inline bool allocator_collects(void)
{
    return true;
}

static inline size_t allocator_heap_bytes(void)
{
    return GC_get_heap_size();
}

static inline size_t allocator_collection_count(void)
{
    return GC_get_gc_no();
}

#endif
