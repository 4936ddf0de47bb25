/* Arrays that grow, outside the collector's heap. All zero is an empty one. */
#ifndef SCHEME_ARRAY_H
#define SCHEME_ARRAY_H

#include "errors.h"

#include <stdlib.h>

#define ARRAY_MEMBERS(type)                                                                                  \
    type *items; /* NOLINT(bugprone-macro-parentheses) */                                                    \
    size_t count;                                                                                            \
    size_t capacity

#define ARRAY_RESERVE(array, needed)                                                                         \
    ((array)->items = array_reserve((array)->items, &(array)->capacity, needed, sizeof *(array)->items))

#define ARRAY_ADD(array, ...)                                                                                \
    (ARRAY_RESERVE(array, (array)->count + 1), (array)->items[(array)->count++] = (__VA_ARGS__))

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_bytes);

static inline void *array_reserve(void *items, size_t *capacity, size_t needed, size_t item_bytes)
{
    return needed <= *capacity ? items : array_grow(items, capacity, needed, item_bytes);
}

#endif
