/* The heap's addresses, and the flat side tables that an address indexes. */
#pragma once

#include "heap/span.h"
#include "os/memory.h"

enum {
    GROUP_BLOCKS = 64,
    CARD_SHIFT = 9,
    CARD_DIRTY = 1,
    /* As many cards as can be tested at once. */
    DECK_SHIFT = CARD_SHIFT + 6,
};

/* The state of GROUP_BLOCKS neighbouring blocks, the lowest in bit 0. */
struct block_group {
    uint64_t free;
    uint64_t dirty;   /* used since the kernel supplied it: resident, and not known to be zero */
    bool small_pages; /* taken off huge pages so that part of it could be given back */
};

/* Only `bytes` and `has_gaps` change after start-up, under the heap lock. They are read without it.
 * Block 0 is never used, so that `base` keeps nothing alive and 0 can end a list of blocks. */
struct space {
    char *base;
    size_t bytes;
    uint8_t *marks;
    struct span *spans;
    struct block_group *groups;
    size_t largest_bytes;
    bool has_gaps; /* where somebody else had mapped something */

    uint8_t *generations; /* one for each block, if there are precise objects or ages */

    /* Only for precise objects. */
    uint8_t *cards; /* they cover the off-heap area too */
    uint8_t *decks;
    char *off_heap_base;
    char *off_heap_top;
    uint32_t epoch; /* see heap/precise/mixed.h */
};

INTERNAL struct space space;

struct space_needs {
    bool executable;
    bool precise;
    bool ages; /* of heap/sticky.h */
};

bool space_init(struct space_needs needs);

/* Maps whole huge pages of the off-heap area, with their cards, or undoes that. */
enum os_commit_result space_map_off_heap(char *start, size_t bytes, size_t used_bytes);
void space_unmap_off_heap(char *start, size_t bytes);

/* Maps at least `bytes` more, normally right after what is there. Returns the number of new blocks,
 * which are the last ones, or 0 if the system refuses. */
size_t space_extend(size_t bytes);

/* Gives back the memory of free blocks. False if it still has its contents. */
bool space_release(size_t first_block, size_t blocks);

/* Tells the space that these blocks, not dirty so far, are about to be written. */
void space_prepare(size_t first_block, size_t blocks);

/* False at the start of the heap, and around memory that has been given back. It needs no lock. */
bool space_wants_huge_page(size_t block);

/* Rounds a heap size up to where it would end anyway, because huge pages come whole. */
size_t space_round_capacity(size_t bytes);

static inline size_t space_offset(const void *address)
{
    return (uintptr_t)address - (uintptr_t)space.base;
}

static inline uint8_t *mark_of(const void *cell)
{
    return &space.marks[space_offset(cell) >> GRANULE_SHIFT];
}

static inline size_t span_block(const struct span *span)
{
    return (size_t)(span - space.spans);
}

static inline char *span_start(const struct span *span)
{
    return space.base + (span_block(span) << BLOCK_SHIFT);
}

/* The span around an address inside the space; its cell size is zero if the block is free. */
static inline struct span *span_of(const void *address)
{
    struct span *span = &space.spans[space_offset(address) >> BLOCK_SHIFT];
    return span - span->blocks_from_head;
}

/* The first span in use at or after `block`, or NULL. */
static inline struct span *span_from(size_t block)
{
    for (size_t end = space.bytes >> BLOCK_SHIFT; block < end; block++) {
        if (space.groups[block / GROUP_BLOCKS].free == UINT64_MAX)
            block |= GROUP_BLOCKS - 1;
        else if (space.spans[block].cell_bytes)
            return &space.spans[block];
    }
    return NULL;
}

/* The body may free the span that it is given. */
#define FOR_EACH_SPAN(span)                                                                                  \
    for (struct span * (span) = span_from(1); (span);                                                        \
         (span) = span_from(span_block(span) + span_blocks(span)))

#define FOR_EACH_CELL(cell, span)                                                                            \
    for (char *(cell) = span_start(span), *cell##_end = (cell) + span_cells(span) * (span)->cell_bytes;      \
         (cell) < cell##_end; (cell) += (span)->cell_bytes)

/* The cell around any address, whether or not it holds an object; NULL if there is none. */
static inline char *cell_around(const void *address)
{
    if (space_offset(address) >= space.bytes)
        return NULL;
    const struct span *span = span_of(address);
    size_t offset = (size_t)((const char *)address - span_start(span));
    size_t start = (offset * span->reciprocal >> 32) * span->cell_bytes;
    if (offset - start >= span->cell_bytes || start + span->cell_bytes > span_blocks(span) << BLOCK_SHIFT)
        return NULL;
    return span_start(span) + start;
}

/* Whether the cell has been handed out. Cells in a thread's own supply count as handed out. */
static inline bool cell_is_allocated(const struct span *span, const char *cell)
{
    uint8_t mark = *mark_of(cell);
    return mark == MARK_NEW ? cell < span_start(span) + span->frontier : mark != MARK_FREED;
}

static inline void cell_set_mark(struct span *span, const void *cell, unsigned mark)
{
    span->has_marks = true;
    *mark_of(cell) = (uint8_t)mark;
}

/* During a collection: lets the cell survive, without following its pointers. */
static inline void cell_keep(struct span *span, const void *cell)
{
    cell_set_mark(span, cell, span->shape | MARK_REACHED | MARK_UNSCANNED);
}

/* During a collection: whether the cell holds an object that has not been reached. */
static inline bool cell_is_dead(const struct span *span, const char *cell)
{
    return !(*mark_of(cell) & MARK_REACHED) && cell_is_allocated(span, cell);
}
