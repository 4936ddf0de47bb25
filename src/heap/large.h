/* Objects that have a span to themselves. These run where the thread cannot be stopped. */
#pragma once

#include "heap/heap.h"

/* NULL if the heap is full. `alignment` is a power of two; every large object starts on a block. */
void *large_allocate(unsigned kind, size_t bytes, size_t alignment);

void large_free(struct span *span);

/* Grows the object into the rest of its last block, if that is enough. */
bool large_grow_in_place(struct span *span, size_t bytes);
