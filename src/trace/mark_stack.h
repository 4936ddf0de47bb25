/* What the files that implement marker.h share.
 *
 * Two markers may both find an object unmarked and both scan it. That costs only time,
 * so mark bytes are read and written without atomic operations. */
#pragma once

#include "trace/marker.h"

enum {
    ENTRY_ADDRESS_BITS = 48,
    ENTRY_RANGE = 0x8000,
    /* The most that is scanned in one go, so that long ranges can be shared and the stack stays short. */
    SLICE_WORDS = 128,
    /* Between any two operations, there are at most this many candidates and this many free entries. */
    CANDIDATE_BATCH = MOST_CANDIDATES - SLICE_WORDS,
    STACK_RESERVE = MOST_CANDIDATES + 32,
};

static inline mark_entry make_entry(uintptr_t address, uint64_t code)
{
    return address | code << ENTRY_ADDRESS_BITS;
}

static inline uintptr_t *entry_address(mark_entry entry)
{
    return (uintptr_t *)(entry & ((UINT64_C(1) << ENTRY_ADDRESS_BITS) - 1));
}

static inline size_t entry_code(mark_entry entry)
{
    return entry >> ENTRY_ADDRESS_BITS;
}

/* Copies of what every word is tested against, for the compiler to keep in registers. */
struct view {
    uintptr_t base;
    size_t bytes;
    uint8_t *marks;
    struct span *spans;
    uint64_t near_displacements; /* all ones: any displacement at all */
};

ALWAYS_INLINE struct view make_view(bool interior_pointers)
{
    return (struct view){(uintptr_t)space.base, space.bytes, space.marks, space.spans,
                         interior_pointers ? UINT64_MAX : mark_rules.displacements[0]};
}

/* Appends the word if it points into the heap, without a branch. Needs one free place. */
ALWAYS_INLINE size_t *add_candidate(struct view view, size_t *next, uintptr_t word)
{
    *next = word - view.base;
    return next + (word - view.base < view.bytes);
}

/* Marks and pushes what the candidates refer to. */
void candidates_resolve(struct marker *marker, bool interior_pointers);

/* Marks and pushes what one word refers to, now. Needs one free entry. */
mark_entry *mark_through_span(mark_entry *top, size_t offset);

/* Moves the older half of the stack to the worklist. If there is no memory for that, drops it. */
void mark_stack_spill(struct marker *marker);

/* The same for all of it. */
void mark_stack_give_all(struct marker *marker);

static inline void mark_stack_make_room(struct marker *marker)
{
    if (UNLIKELY(marker->top > marker->stack + MARK_STACK_ENTRIES - STACK_RESERVE))
        mark_stack_spill(marker);
}

/* Scans anything but a small object that is scanned whole. */
void marker_scan_other_entry(struct marker *marker, mark_entry entry);
