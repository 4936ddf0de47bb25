/* Seeded random graphs of typed objects, and a count of them that owes nothing to the collector. */
#pragma once

#include "management/harness/test.h"

#include <lucidgc/management.h>

enum {
    EDGES = 3,
    /* A header or a word that tells the type, and then the edges. */
    LEAST_BYTES = (1 + EDGES) * sizeof(void *),
};

struct model_type {
    const char *name; /* that the census must give it */
    size_t bytes;     /* to ask for */
    uintptr_t sign;   /* the door's: a type's number, or a first word */
    bool is_leaf;     /* it has no edges */
};

/* Each door supplies these. */
void *model_allocate(const struct model_type *type);
void model_store(void *object, size_t edge, void *target);

/* The one that a test makes for its types, which this door names as they say. */
struct model_type model_named_type(const char *name, size_t bytes);

/* Builds and drops graphs for some rounds, and compares the census with its own count after each. */
void assert_census_equals_model(const struct model_type *types, size_t type_count, uint64_t seed);

/* The same for the censuses that `take` brings about. It may allocate blobs, which are left out. */
void assert_each_census_equals_model(const struct model_type *types, size_t type_count, uint64_t seed,
                                     void (*take)(void));

/* All zero if the last census has no such type. */
lgc_census_entry census_entry(const char *name);

/* Runs `body` on a thread that then ends, so that no stack keeps a word of what it has done. */
void run_apart(void (*body)(void *context), void *context);
