#include "array.h"

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_bytes)
{
    *capacity = 2 * needed;
    void *grown = reallocarray(items, *capacity, item_bytes);
    if (!grown)
        fail("out of memory");
    return grown;
}
