/* The pool of free blocks. Lowest addresses go first, which keeps the top of the heap free to give back.
 * Every function needs the heap lock. */
#pragma once

#include "heap/space.h"

/* `used` never exceeds `capacity`, which is the heap's size and is set by the policy. */
struct block_counts {
    size_t used;
    size_t capacity;
    size_t peak_capacity;
    size_t dirty_free;
    size_t refusals;      /* times that the system would map no more */
    size_t most_resident; /* the policy's limit on keeping holes in memory */
    size_t most_usable;   /* the heap's maximum */
    size_t held_back;     /* the part of that which is kept as room to compact in */
    /* Told of blocks that have been taken and held no memory; may be NULL. */
    void (*on_fresh_blocks)(size_t first_block, size_t end_block);
};

INTERNAL struct block_counts block_counts;

/* Whether `count` more blocks may be used, if need be once the capacity has been raised. */
static inline bool blocks_are_allowed(size_t count)
{
    return block_counts.used + count + block_counts.held_back <= block_counts.most_usable;
}

/* Whether the capacity has room for them, if need be at the cost of the large-object area's free blocks. */
bool blocks_have_room(size_t count);

/* The first of `count` blocks, at an address that is a multiple of `alignment` blocks, or 0 if the
 * capacity or the system does not allow it. */
size_t blocks_take(size_t count, size_t alignment, bool *zeroed);

/* Their mark bytes must be zero. */
void blocks_give(size_t first, size_t count);

/* Records that blocks which stay taken are no longer zero. */
void blocks_soil(size_t first, size_t count);

/* Whether all from `first` up to `end` are free, hold no memory, and may have huge pages. */
bool blocks_are_fresh(size_t first, size_t end);

/* Records that free blocks below this one may hold memory, though they are zero. */
void blocks_note_touched(size_t end_block);

/* False once that memory has been given back. It needs no lock. */
bool blocks_are_touched_ahead(void);

/* Maps addresses for `count` blocks in all, ahead of their use. */
bool blocks_map(size_t count);

void blocks_set_capacity(size_t count);

/* Gives back free blocks, highest first, until at most `resident` blocks hold memory. */
void blocks_release_down_to(size_t resident);

static inline bool block_is_free(size_t block)
{
    return space.groups[block / GROUP_BLOCKS].free >> (block % GROUP_BLOCKS) & 1;
}

static inline bool block_is_dirty(size_t block)
{
    return space.groups[block / GROUP_BLOCKS].dirty >> (block % GROUP_BLOCKS) & 1;
}
