/* Generations for objects that cannot move. An old object is one that keeps MARK_REACHED between cycles, so
 * a scavenge passes it by. Every other object lies in a young span. docs/dirty-pages.md describes the whole.
 *
 * Pages are made clean only when all live objects are old, so a clean page never leads to a young one.
 * A cell that the program frees keeps its age until a cycle finds it unused. */
#pragma once

#include "heap/heap.h"
#include "heap/sweep.h"

/* What space.generations says of each block. Running threads change it atomically. */
enum sticky_state {
    STICKY_YOUNG = 0x01,  /* its span may hold objects that are not old */
    STICKY_LISTED = 0x02, /* the first of a span that waits in its supply */
    /* A block with old objects of a watched span has one of these two. Any other may be left protected. */
    STICKY_EXPOSED = 0x04,   /* every scavenge scans it */
    STICKY_PROTECTED = 0x08, /* the kernel knows which of its pages to scan */
    STICKY_WRITTEN = 0x10,   /* with the last: some must be protected again */
    /* For how many more cycles an exposed block stays so. */
    STICKY_REST_STEP = 0x20,
    STICKY_REST = 0xE0,

    STICKY_OF_SPAN = STICKY_YOUNG | STICKY_LISTED,
};

struct sticky {
    bool is_wanted; /* under the collector lock */
    /* These two change only in a pause. There are no ages from a global cycle's start until it sweeps. */
    bool has_ages;
    bool is_scavenging;
    bool needs_global; /* under the collector lock: the program has cleared an old object's mark */
    /* Under the heap lock. */
    size_t tenured_bytes;       /* heap.taken_bytes, as the last cycle left it */
    size_t young_large_bytes;   /* of what has been taken since */
    size_t nursery_limit_bytes; /* the most that is, before a scavenge */
};

INTERNAL struct sticky sticky;

static inline size_t sticky_young_bytes(void)
{
    return excess(__atomic_load_n(&heap.taken_bytes, __ATOMIC_RELAXED), sticky.tenured_bytes);
}

static inline bool cell_is_old(const void *cell)
{
    return *mark_of(cell) & MARK_REACHED;
}

/* Whether its objects have pointers, all of which lie in their own pages. */
static inline bool span_is_watched(const struct span *span)
{
    return span->shape != SHAPE_POINTER_FREE && !layout_needs_pause(kinds.entries[span->kind].layout);
}

/* While there are ages, the heap calls these with its lock held. */
void sticky_note_taken(const struct span *span);
void sticky_note_offered(const struct span *span);
void sticky_note_large_freed(const struct span *span);

void sticky_make_young(const struct span *span);

/* For whoever takes the mark off a cell that may be old, and cannot be stopped or has the collector lock. */
static inline void sticky_note_unmarked(const struct span *span)
{
    if (UNLIKELY(sticky.has_ages))
        sticky_make_young(span);
}

/* The same, for a cell that a cycle has kept although no old object refers to it. */
void sticky_rejuvenate(const void *cell);

/* For a list that leaves its bin whole. A cycle that stops a thread in the middle of freeing a cell leaves
 * that cell old, on a clean page, and linked to young ones. This writes such links again. */
void sticky_renew_links(void *list);

/* The first block at or after `block` that has any of the states; the number of blocks if none has. */
size_t sticky_find_block(size_t block, unsigned states);

#define FOR_EACH_BLOCK_WITH(block, states)                                                                   \
    for (size_t(block) = sticky_find_block(0, states); (block) < space.bytes >> BLOCK_SHIFT;                 \
         (block) = sticky_find_block((block) + 1, states))

/* The first span at or after `block` in which the running cycle can find dead objects, or NULL. */
static inline struct span *collected_span_from(size_t block)
{
    if (LIKELY(!sticky.is_scavenging))
        return span_from(block);
    block = sticky_find_block(block, STICKY_YOUNG);
    return block < space.bytes >> BLOCK_SHIFT ? &space.spans[block] : NULL;
}

#define FOR_EACH_COLLECTED_SPAN(span)                                                                        \
    for (struct span * (span) = collected_span_from(1); (span);                                              \
         (span) = collected_span_from(span_block(span) + span_blocks(span)))

/* The rest needs the world stopped. */

struct sticky_count {
    size_t objects;
    size_t bytes;
};

/* The old objects in young spans. */
struct sticky_count sticky_count_old(void);

/* A scavenge's counterpart of heap_begin_sweep. It counts what is left in the spans that were young. */
struct survivors sticky_sweep(void);

/* Before a global cycle marks. */
void sticky_forget_ages(void);

/* After it has swept. A concurrent one has protected pages up to `protected_bytes`. */
void sticky_settle_ages(size_t protected_bytes);

/* After either sweep: the cells that were kept for a stopped thread are young. Adds them to `count`. */
struct allocator;
void sticky_rejuvenate_bins(const struct allocator *allocator, struct sticky_count *count);

/* Protects the written blocks again, and the exposed ones that have had their rest. */
void sticky_protect(void);
