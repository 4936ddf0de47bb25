/* The GC_ interface, and ways to make the collector work. */
#pragma once

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS /* A test says which of pthread_create and GC_pthread_create it means. */
#define GC_ATTR_DEPRECATED     /* Programs use the old variables, so the tests do. */

/* Knowing these, the compiler would drop stores that only the collector reads, and refuse overruns. */
#define GC_ATTR_MALLOC
#define GC_ATTR_ALLOC_SIZE(size)
#define GC_ATTR_CALLOC_SIZE(count, size)

#include <gc/gc.h>
#include <gc/gc_disclaim.h>
#include <gc/gc_gcj.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <gc/gc_typed.h>
#include <gc/javaxfc.h>

#include <stddef.h>

#define NOINLINE __attribute__((noinline))

/* Overwrites the dead frames below the caller, whose stale pointers would keep garbage. */
void wipe_stack(void);

/* One full collection on a wiped stack. */
void collect(void);
void collect_times(int count);

/* Allocates, overwrites and drops small objects. */
void make_garbage(size_t bytes);

/* A list of numbered 64-byte nodes that fills the given amount of heap. */
struct list {
    struct list *next;
    size_t number;
    char padding[40];
};

struct list *list_new(size_t bytes);
void assert_list_intact(const struct list *list, size_t bytes);
