/* What a benchmark may ask of memory. The build names one implementation in ALLOCATOR_HEADER.
 * Everything is inline, so that a benchmark calls the allocator as directly as a real program does. */
#ifndef BENCH_ALLOCATOR_H
#define BENCH_ALLOCATOR_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* Gives a collector a heap of this size, neither more nor less. False if it refuses. */
static inline bool allocator_start(size_t heap_bytes);

/* Starts a thread that may allocate. Both calls return what their pthread namesakes do. */
static inline int allocator_create_thread(pthread_t *thread, void *(*body)(void *), void *argument);
static inline int allocator_join_thread(pthread_t thread);

/* Both return NULL when memory has run out, and promise nothing about the contents. */
static inline void *allocator_allocate(size_t size_bytes);
static inline void *allocator_allocate_pointer_free(size_t size_bytes);

static inline void allocator_free(void *object);

/* Whether garbage may simply be dropped. If not, the benchmark frees every object that it is done with. */
static inline bool allocator_collects(void);

/* Both are zero for an allocator that does not collect. */
static inline size_t allocator_heap_bytes(void);
static inline size_t allocator_collection_count(void);

#include ALLOCATOR_HEADER

#endif
