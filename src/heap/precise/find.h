/* Finding precise objects. The world is stopped, every bumper is retired, and nothing has been copied. */
#pragma once

#include "heap/precise/mixed.h"

/* The object that any address lies in, or NULL. Adds the bytes that it has had to walk. */
char *find_object_around(const void *address, size_t *walked_bytes);

/* Visits every object, dead ones too. */
void find_all_objects(void (*visit)(char *object, void *context), void *context);

/* These two hold at any time in a pause, and see only small objects that have a mark byte. */

/* The one in this mixed span that an address lies in, or NULL. */
char *find_marked_around(const struct span *span, const char *address);

void find_marked_objects(void (*visit)(char *object, void *context), void *context);

static inline uint32_t large_object_epoch(const char *object)
{
    return is_off_heap(object) ? off_heap_prefix(object)->epoch : *span_epoch(span_of(object));
}
