/* Spans, the cells in them, and the mark byte that each cell has. */
#pragma once

#include "heap/size_class.h"

#include <stdbool.h>

/* One for each block. A span is a run of blocks that holds cells of one size and kind; its first
 * block describes it, and the others only point back. All zero is a free block. */
struct span {
    size_t cell_bytes;
    uint32_t blocks_from_head;
    union {
        /* An offset times this, shifted down by 32, is a cell's index. Zero for a large object. */
        uint32_t reciprocal;
        uint32_t hash_salt; /* of a mixed span */
    };
    /* Every cell before this offset has been handed out since the last collection, or survived it. */
    uint32_t frontier;
    uint32_t next_block; /* in a list of spans with free cells */
    uint16_t free_cells; /* as of the last collection */
    union {
        struct {
            uint8_t kind;
            uint8_t shape; /* the high bits of its cells' mark bytes */
        };
        uint16_t indexed_words; /* of a mixed span: every object before here has its mark byte */
    };
    uint8_t size_class;
    bool cleared;   /* a copy of its kind's */
    bool has_marks; /* false: all its mark bytes are zero */
    bool zeroed;    /* the memory beyond the frontier is known to be zero */
};

/* There is one mark byte for each granule, but only the one at a cell's start is ever set.
 * Allocation does not write it: zero is a new object before the frontier, and a free cell after. */
enum mark_bits {
    MARK_SURVIVOR = 0x01,  /* lived through the last collection; not yet reached in this one */
    MARK_REACHED = 0x02,   /* only during a collection, or of an old object: see heap/sticky.h */
    MARK_UNSCANNED = 0x04, /* with MARK_REACHED: kept, but what it points to is not */
    MARK_STAMPED = 0x08,   /* with MARK_REACHED: a census has replaced the shape */
    MARK_SHAPE = 0xF0,     /* with either of the first two */

    /* Whole values, for cells that are neither. */
    MARK_NEW = 0x00,
    MARK_FREED = 0x10,    /* holds no object, and is on no list until the next sweep */
    MARK_UNMARKED = 0x20, /* holds an object whose mark the program has cleared */
};

/* The shape lets the marker handle a survivor without looking at its span.
 * Values between these two are the cell's size in bytes, all of which is scanned. */
enum {
    SHAPE_POINTER_FREE = 0x00,
    SHAPE_BY_LAYOUT = 0xF0
};

enum {
    /* Searching a span costs more than it yields if less than this share of it is free. */
    LEAST_FREE_DIVISOR = 32
};

static inline size_t blocks_for(size_t bytes)
{
    return (bytes + BLOCK_BYTES - 1) >> BLOCK_SHIFT;
}

static inline size_t span_blocks(const struct span *span)
{
    return span->size_class == SIZE_CLASS_LARGE ? blocks_for(span->cell_bytes)
                                                : size_classes[span->size_class].span_blocks;
}

static inline uint32_t span_cells(const struct span *span)
{
    return span->size_class == SIZE_CLASS_LARGE ? 1 : size_class_cells(span->size_class);
}

/* Describes freshly taken blocks. `size_class` may be SIZE_CLASS_LARGE. */
void span_format(struct span *span, unsigned kind, unsigned size_class, size_t cell_bytes, bool zeroed);
