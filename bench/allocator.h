/* What a benchmark may ask of memory. The build names one implementation in ALLOCATOR_HEADER.
 * Everything is inline, so that a benchmark calls the allocator as directly as a real program does.
 *
 * The benchmarks are written for a precise collector. For any other allocator the three types below are
 * empty, and what concerns types and roots compiles to nothing; see imprecise.h. */
#ifndef BENCH_ALLOCATOR_H
#define BENCH_ALLOCATOR_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* An object is `bytes` of fixed part, header included, and then its elements. */
struct layout {
    const char *name;
    size_t bytes;
    /* The fixed part's pointers lie side by side. */
    size_t pointer_offset;
    size_t pointer_count;
    bool elements_are_pointers;
};

/* The implementation completes these. */
struct header;  /* the first member of every object */
struct mutator; /* a thread that may touch objects, passed by value */
struct frame;   /* makes roots of local variables */

/* Gives a collector a heap of this size, neither more nor less. 0 leaves the size to it. False if it
 * refuses. */
static inline bool allocator_start(size_t heap_bytes);

/* Starts a thread that may allocate. Both calls return what their pthread namesakes do. */
static inline int allocator_create_thread(pthread_t *thread, void *(*body)(void *), void *argument);
static inline int allocator_join_thread(pthread_t thread);

/* A thread touches objects only between these two, and waits for no other thread there. */
static inline bool allocator_attach(struct mutator *mutator);
static inline void allocator_detach(struct mutator mutator);

/* Types are numbered from 0, in the order in which they are defined. */
static inline bool allocator_define(struct mutator mutator, unsigned type, const struct layout *layout);

/* Both return NULL when memory has run out, and promise nothing about the contents. Any object may move
 * meanwhile. Until the next allocation the new one takes plain stores. */
static inline void *allocator_allocate(struct mutator mutator, unsigned type, size_t size_bytes);
static inline void *allocator_allocate_pointer_free(struct mutator mutator, unsigned type, size_t size_bytes);

/* Stores a pointer in an object that is no longer new. */
static inline void allocator_store(struct mutator mutator, void *object, void *slot, void *value);

/* Roots keep their objects alive and follow them. Global ones lie among words that are zero. */
static inline void allocator_push(struct mutator mutator, struct frame *frame, void *slots, size_t count);
static inline void allocator_pop(struct mutator mutator, struct frame *frame);
static inline bool allocator_add_globals(struct mutator mutator, void *globals, size_t size_bytes);

/* A precise collector ignores this. */
static inline void allocator_free(void *object);

/* Collects everything now, so that what is live is old and no work is left over. */
static inline void allocator_settle(void);

/* Whether garbage may simply be dropped. If not, the benchmark frees every object that it is done with. */
static inline bool allocator_collects(void);

/* Both are zero for an allocator that does not collect. */
static inline size_t allocator_heap_bytes(void);
static inline size_t allocator_collection_count(void);

#include ALLOCATOR_HEADER

#endif
