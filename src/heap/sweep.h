/* The part of sweeping that is done in the pause. It reads mark bytes only, and only of spans that
 * have some: the free cells themselves are found and cleared later, by whoever allocates them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct survivors {
    size_t objects;
    size_t spans;
    size_t pointer_free_objects;
    size_t scanned_bytes;
    size_t pointer_free_bytes;
    size_t promoted_bytes; /* of young objects whose spans have become tenured */
};

/* Frees the spans without survivors and offers the others' free cells for allocation.
 * Nearly full spans are left out unless `thorough`. */
struct survivors heap_begin_sweep(bool thorough);

/* Instead of sweeping: undoes an unfinished marking. */
void heap_abandon_marks(void);
