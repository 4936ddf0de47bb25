/* The concurrent marker's loop. Any number of threads may be in it. */
#pragma once

#include "trace/precise/gray.h"

enum {
    /* Some tens of microseconds. */
    SHADE_STEP_ENTRIES = 2048
};

/* Works off so many entries, and returns the bytes that it has scanned; 0 if it found no entry. With the
 * world stopped and every buffer retired, nothing has to wait. */
size_t shade_step(struct marker *marker, size_t entries, bool is_stopped);

/* In such a pause: makes entries of the roots and of what the survivor space refers to. */
void shade_roots(struct marker *marker);

/* Only of those that take plain stores. */
void shade_unguarded_roots(struct marker *marker);
