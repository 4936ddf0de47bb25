/* The off-heap area. Each very large object has a mapping of its own there, so it needs no clearing, leaves
 * no hole among the heap's blocks, and its memory goes back to the system when it dies. */
#pragma once

#include "heap/precise/object.h"

/* In address order. Guarded by the heap lock. */
INTERNAL struct off_heap_object *off_heap_objects;

#define FOR_EACH_OFF_HEAP_OBJECT(each)                                                                       \
    for (struct off_heap_object * (each) = off_heap_objects; (each); (each) = (each)->next)

/* What an object of this size takes of the heap's capacity. */
static inline size_t off_heap_footprint(size_t bytes)
{
    return round_up(sizeof(struct off_heap_object) + bytes, BLOCK_BYTES);
}

/* Zeroed memory, or NULL if the heap is full or the system refuses. */
void *off_heap_allocate(size_t bytes);

/* These two need the heap lock or the world stopped. */
char *off_heap_object_around(const void *address);

/* Frees the objects that were not reached. */
void off_heap_sweep(void);
