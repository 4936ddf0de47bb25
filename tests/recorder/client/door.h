/* What the client needs of a collector. Each door has its own file, and its own program. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum reference_kind {
    WEAK_REFERENCE,
    SOFT_REFERENCE,    /* only through the precise door */
    PHANTOM_REFERENCE, /* only through Boehm's: a long link */
    FINAL_REFERENCE,
    REFERENCE_KIND_COUNT
};

enum {
    MOST_REFERENCES = 1000 /* of a kind */
};

/* It exits if the collector refuses. */
void door_start(void);

/* Each makes one object, and is false if memory has run out. A kept one lives until door_drop. */
bool door_allocate(size_t bytes);
bool door_keep(size_t bytes);
void door_drop(void);
void door_thin_out(size_t keep_one_in);
size_t door_count_kept(void);

void door_collect(void);

/* To an object that nothing else refers to. */
void door_add_reference(enum reference_kind kind);
size_t door_count_cleared(enum reference_kind kind);

void door_attach(void);
void door_detach(void);

/* Other threads may collect while `body` waits. */
void door_block(void *(*body)(void *data), void *data);
