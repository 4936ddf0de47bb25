/* The sizes in which small objects come. */
#pragma once

#include "os/compiler.h"

#include <stdint.h>

enum {
    GRANULE_SHIFT = 4,
    GRANULE_BYTES = 1 << GRANULE_SHIFT,
    BLOCK_SHIFT = 14,
    BLOCK_BYTES = 1 << BLOCK_SHIFT,
    LARGEST_SMALL_BYTES = 24576,
    SIZE_CLASS_COUNT = 48,
    /* Stands for the class of a large object, which has a span to itself. */
    SIZE_CLASS_LARGE = SIZE_CLASS_COUNT,
    /* And this for a span of precise objects of many sizes, whose cells are single words. */
    SIZE_CLASS_MIXED,
    MIXED_SPAN_BLOCKS = 4,
};

struct size_class {
    uint16_t cell_bytes;
    uint16_t span_blocks;
};

INTERNAL const struct size_class size_classes[SIZE_CLASS_MIXED + 1];
INTERNAL uint8_t size_class_by_granules[LARGEST_SMALL_BYTES / GRANULE_BYTES + 1];

void size_classes_init(void);

/* `bytes` is at most LARGEST_SMALL_BYTES. */
static inline unsigned size_class_of(size_t bytes)
{
    return size_class_by_granules[(bytes + GRANULE_BYTES - 1) >> GRANULE_SHIFT];
}

static inline uint32_t size_class_cells(unsigned size_class)
{
    return (uint32_t)size_classes[size_class].span_blocks * BLOCK_BYTES / size_classes[size_class].cell_bytes;
}

/* The least request of at least `bytes` whose cells all lie at multiples of `alignment`,
 * a power of two that is at most a block. */
size_t size_class_aligned_request(size_t bytes, size_t alignment);
