/* The nursery: the mixed spans of eden, where objects are born, and those that survivors are copied to.
 * It changes only with the world stopped and every bumper retired. */
#pragma once

#include "heap/precise/bump.h"

INTERNAL struct source eden_source, survivor_source;

/* Before a collection: every span that has objects is to be emptied. */
void nursery_condemn(void);

/* Which of the spans in which objects had to stay are tenured as they are. The others become part of eden. */
enum tenuring {
    TENURE_FULL,
    TENURE_FULL_OR_OLD,
    TENURE_ALL,
};

struct kept_objects {
    size_t young_bytes;
    size_t tenured_bytes;
};

/* After a scavenge: takes back the condemned spans. nursery_fill must follow. */
struct kept_objects nursery_reclaim(enum tenuring tenuring);

/* With the heap lock, for a condemned span that has been swept and in which objects had to stay. */
void span_tenure_in_place(struct span *span);

/* After a global trace: leaves all its spans to the sweep. */
void nursery_dissolve(void);

struct nursery_size {
    size_t total_bytes;
    size_t reserve_bytes; /* of that, empty spans for the next survivors */
    /* While survivors are being copied, their space may grow to this, and the nursery to that. */
    size_t most_survivor_bytes;
    size_t most_total_bytes;
};

/* Takes or gives spans until it has this size, as far as the heap's maximum allows. */
void nursery_fill(struct nursery_size size);

/* Visits the objects in the survivor space. */
void nursery_visit_survivors(void (*visit)(char *object, void *context), void *context);
