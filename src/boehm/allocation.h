/* The path that every allocating function takes. */
#pragma once

#include "boehm/door.h"
#include "boehm/incremental.h"
#include "policy/collector.h"
#include "policy/sizing.h"

/* Requests below this find their size class in one load. */
enum {
    TABULATED_REQUEST_BYTES = 1024
};

/* Counts the padding in. For a size that must be seen, it names a bin that is always empty. */
INTERNAL uint8_t size_class_by_request[TABULATED_REQUEST_BYTES];

/* The padding is added to each request, so that a pointer past the end keeps the object. */
void allocation_set_padding(size_t padding_bytes);

/* Each returns NULL if memory has run out, and leaves allocation_failed to its caller. */
void *allocation_try_slowly(size_t bytes, size_t alignment, unsigned kind, size_t asked_bytes);

/* Adds nothing to `bytes`, which has whatever the door needs beyond what the program has asked for. */
ALWAYS_INLINE void *allocation_try(size_t bytes, unsigned kind, size_t asked_bytes)
{
    struct mutator *self = current_mutator;
    void *object;
    if (LIKELY(bytes < door.least_seen_bytes && self &&
               bin_take(&self->allocator.bins[kind][size_class_of(bytes)], &object)))
        return object;
    return allocation_try_slowly(bytes, GRANULE_BYTES, kind, asked_bytes);
}

/* Warns, and returns what the program's callback does. No lock is held, so that may jump or throw. */
void *allocation_failed(size_t bytes);

/* SIZE_MAX, which no heap can hold, if the sum overflows. */
static inline size_t add_sizes(size_t a, size_t b)
{
    return a + b < a ? SIZE_MAX : a + b;
}

static inline bool kind_is_uncollectable(unsigned kind)
{
    return kind == KIND_UNCOLLECTABLE || kind == KIND_POINTER_FREE_UNCOLLECTABLE;
}

static inline void count_uncollectable(size_t signed_bytes)
{
    if (os_is_single_threaded())
        GC_non_gc_bytes += signed_bytes;
    else
        __atomic_fetch_add(&GC_non_gc_bytes, signed_bytes, __ATOMIC_RELAXED);
}

/* Releases the collector lock after a weak table has grown to `count` entries. That uses memory, so it
 * may start a cycle, as it may in Boehm. */
static inline void unlock_after_weak_entry(size_t count)
{
    enum {
        ENTRIES_BETWEEN_CHECKS = 128
    };
    bool due = UNLIKELY(count % ENTRIES_BETWEEN_CHECKS == 0) && collector_lock_depth == 1 &&
               sizing_weak_tables_want_cycle();
    collector_unlock();
    if (due)
        incremental_collect_if_due_quietly();
}

/* Starts the collector, and ends the process unless there is such a kind. */
unsigned kind_checked(int kind);

/* As GC_generic_or_special_malloc, but without the callback. */
void *allocation_try_any_kind(size_t bytes, unsigned kind, size_t asked_bytes);
