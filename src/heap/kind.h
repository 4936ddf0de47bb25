/* A kind says where an object's pointers are and how it is treated. Every span holds one kind. */
#pragma once

#include "os/compiler.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    KIND_LIMIT = 32
};

/* A layout is one word, whose two low bits say how to read the rest. */
enum layout_tag {
    /* This many bytes from the start may hold pointers. */
    LAYOUT_LENGTH,
    /* One bit for each word, the highest bit first. */
    LAYOUT_BITMAP,
    /* Six bits of a scan procedure's index, and above them its argument. */
    LAYOUT_PROCEDURE,
    /* The real layout is at this offset in the object. If the value is negative, it is in the
     * type that the object's first word points to, at offset -value - LAYOUT_TYPE_BIAS. */
    LAYOUT_INDIRECT,
};

enum {
    LAYOUT_TAG_BITS = 2,
    LAYOUT_TAG_MASK = 3,
    LAYOUT_PROCEDURE_BITS = 6,
    LAYOUT_TYPE_BIAS = 16
};

/* Whether scanning by it runs a procedure, or trusts what the object holds. */
static inline bool layout_needs_pause(uintptr_t layout)
{
    return (layout & LAYOUT_TAG_MASK) >= LAYOUT_PROCEDURE;
}

struct kind {
    uintptr_t layout;
    bool layout_adds_size; /* the cell's size is added to `layout` */
    bool cleared;          /* new objects are zero; true of every kind that has pointers */
    bool uncollectable;    /* objects are roots until they are freed */
    bool keeps_referents;  /* what an object points to survives the cycle that finds it dead */
    /* Sees each dead object after the pause, and returns true to keep it for another cycle. */
    bool (*dispose)(void *object);
};

/* Written under the collector lock, and only added to. */
struct kind_table {
    struct kind entries[KIND_LIMIT];
    unsigned count;
};

INTERNAL struct kind_table kinds;

/* Returns the new kind's index. Ends the process if there are KIND_LIMIT already. */
unsigned kind_add(struct kind kind);

static inline uintptr_t kind_layout(unsigned kind, size_t cell_bytes)
{
    return kinds.entries[kind].layout + (kinds.entries[kind].layout_adds_size ? cell_bytes : 0);
}
