/* Classes: the names under which objects are counted. One thread at a time, with the collector lock.
 * Nothing here calls malloc, so the world may be stopped. */
#pragma once

#include "os/compiler.h"

#include <stdint.h>

/* From 0 up, and never used again. */
typedef uint32_t object_class;

enum {
    /* Stands for every name that there is no room for. */
    CLASS_OTHER = 0,
    CLASS_LIMIT = 1 << 18,
    LONGEST_CLASS_NAME_BYTES = 1023,
};

/* A longer name is cut. */
object_class class_named(const char *name);

/* Valid until the process ends. */
const char *class_name(object_class class);

/* One more than the highest so far. */
size_t class_count(void);

/* Set by the door. For an object of Boehm's, its cell may hold any bytes at all. */
INTERNAL object_class (*class_of)(const void *object);
