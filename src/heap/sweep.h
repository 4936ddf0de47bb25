/* The part of sweeping that is done in the pause. It reads mark bytes only, and only of spans that
 * have some: the free cells themselves are found and cleared later, by whoever allocates them. */
#pragma once

#include "heap/span.h"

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

/* Its parts, for a sweep of fewer spans. They need the heap lock. */

/* Up to this size, reading all of a span's mark bytes in vectors beats visiting each cell's. */
enum {
    LARGEST_VECTOR_SWEPT_BYTES = 256
};

/* Dead spans that lie side by side go back to the pool together. */
struct dead_run {
    size_t first_block, end_block;
};

/* Turns reached cells into survivors and all others into free cells, and counts the former. */
size_t sweep_marks(const struct span *span);
void survivors_add(struct survivors *survivors, const struct span *span, size_t live_cells);
void sweep_reopen_span(struct span *span, size_t live_cells, bool thorough);
void sweep_free_span(const struct span *span, struct dead_run *run);
void sweep_free_run(const struct dead_run *run);

/* Instead of sweeping: undoes an unfinished marking. */
void heap_abandon_marks(void);
