/* What all threads allocate from: spans with free cells, spilled free lists and free blocks. */
#pragma once

#include "events/events.h"
#include "heap/blocks.h"
#include "heap/kind.h"
#include "heap/large_area.h"
#include "os/lock.h"

/* Unused memory of one kind and size class. */
struct supply {
    uint32_t first_partial_block; /* spans with free cells, in address order */
    uint32_t last_partial_block;
    void *spilled; /* free lists that grew too long for their thread */
};

struct space_size {
    size_t total_bytes;
    size_t free_bytes;
};

/* Guarded by `lock`, as the block pool is. Threads take it only where they cannot be stopped,
 * so the collector always finds it free. The counters are also read without it. */
struct heap {
    struct lock lock;
    size_t partial_free_bytes;
    size_t partial_free_cells;
    size_t spilled_bytes;
    size_t spilled_cells;
    size_t taken_bytes;      /* since the last collection, less large objects freed since */
    size_t allocated_bytes;  /* ever, as far as threads have reported */
    size_t large_bytes;      /* the part of that in large objects */
    size_t timer_step_bytes; /* the most that may lie between two rings */
    size_t ring_at_bytes;    /* when allocated_bytes gets here, the doorbell is rung */
    size_t freed_bytes;      /* ever, by explicit frees, as far as reported */
    struct space_size eden;
    struct space_size survivor;
    struct supply supplies[KIND_LIMIT][SIZE_CLASS_COUNT] CACHE_ALIGNED;
};

INTERNAL struct heap heap;

/* Set while this thread holds the lock for a fork, whose other handlers may allocate. */
INTERNAL THREAD_LOCAL bool heap_is_held_for_fork;

static inline void heap_lock(void)
{
    if (LIKELY(!heap_is_held_for_fork))
        lock_acquire(&heap.lock);
}

static inline void heap_unlock(void)
{
    if (LIKELY(!heap_is_held_for_fork))
        lock_release(&heap.lock);
}

/* Cleared memory should still be in the first-level cache when it is used. */
enum {
    WINDOW_BYTES = 2 * KIB
};

/* Fixed at start-up. */
struct heap_settings {
    bool poison;
    size_t window_bytes;  /* the most that a thread takes for itself at once */
    size_t padding_bytes; /* that the door adds to most requests; it alone may change */
    /* Not zero while someone wants a thread that allocates to look up from its work. */
    atomic_uint *doorbell;
};

INTERNAL struct heap_settings heap_settings;

enum {
    POISON_BYTE = 0xDB
};

/* A span to allocate from, or NULL if the heap is full. This and the next need the lock. */
struct span *heap_take_span(unsigned kind, unsigned size_class);

/* Offers a span's free cells beyond its frontier to the next thread that needs its class. */
void heap_offer_span(struct span *span);

static inline void heap_ring_doorbell(void)
{
    atomic_store_explicit(heap_settings.doorbell, 1, memory_order_relaxed);
}

/* This and the next need the lock. */
static inline void heap_ring_after(size_t bytes)
{
    heap.ring_at_bytes = heap.allocated_bytes + min_size(bytes, heap.timer_step_bytes ?: SIZE_MAX / 2);
}

static inline void heap_count_allocation(size_t bytes)
{
    heap.allocated_bytes += bytes;
    if (UNLIKELY(heap.allocated_bytes >= heap.ring_at_bytes))
        heap_ring_doorbell();
}

static inline bool heap_doorbell_has_rung(void)
{
    return atomic_load_explicit(heap_settings.doorbell, memory_order_relaxed);
}

static inline size_t heap_nursery_bytes(void)
{
    return heap.eden.total_bytes + heap.survivor.total_bytes;
}

/* The blocks of tenured objects. */
static inline size_t heap_tenured_bytes(void)
{
    return excess((block_counts.used - large_area.free_blocks) * BLOCK_BYTES, heap_nursery_bytes());
}

static inline struct heap_summary heap_summary(void)
{
    size_t free_bytes = heap.partial_free_bytes + heap.spilled_bytes + heap.eden.free_bytes +
                        heap.survivor.free_bytes + large_area.free_blocks * BLOCK_BYTES;
    return (struct heap_summary){excess(block_counts.used * BLOCK_BYTES, free_bytes),
                                 block_counts.capacity * BLOCK_BYTES};
}
