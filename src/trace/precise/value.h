/* Telling references from the other values, by the runtime's tagging. */
#pragma once

#include "heap/precise/object.h"

/* Fixed at start-up. */
struct tagging {
    uintptr_t kept_bits; /* of a reference; without the others it is its object's address plus the high tag */
    uintptr_t origin;    /* the heap's base plus the high tag */
    unsigned low_tags;
    uintptr_t address_bits; /* what counts of a word that may or may not be a value */
};

INTERNAL struct tagging tagging;

/* Where in the heap the value refers to. Beyond the heap if it is no reference. */
ALWAYS_INLINE size_t value_offset(struct tagging rules, uintptr_t value)
{
    size_t offset = (value & rules.kept_bits) - rules.origin;
    return offset | ((uintptr_t)(rules.low_tags >> (value % WORD_BYTES) & 1) - 1);
}

/* The value's object, or NULL. */
static inline char *value_object(uintptr_t value)
{
    size_t offset = value_offset(tagging, value);
    size_t off_heap_offset = offset - space_offset(space.off_heap_base);
    bool is_inside =
        offset < space.bytes || off_heap_offset < (size_t)(space.off_heap_top - space.off_heap_base);
    return is_inside ? space.base + offset : NULL;
}

/* Or, during a scavenge, condemned. */
static inline bool value_is_young(uintptr_t value)
{
    size_t offset = value_offset(tagging, value);
    return offset < space.bytes &&
           (space.generations[offset >> BLOCK_SHIFT] & GENERATION_MASK) != BLOCK_TENURED;
}

/* Whether a local cycle may have to find the tenured fields that hold it: it is young, or in a candidate for
 * evacuation. */
static inline bool value_is_remembered(uintptr_t value)
{
    size_t offset = value_offset(tagging, value);
    return offset < space.bytes && space.generations[offset >> BLOCK_SHIFT] != BLOCK_TENURED;
}
