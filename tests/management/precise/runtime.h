/* The little runtime that the tests of the precise door share. */
#pragma once

#include "management/harness/test.h"

#include <lucidgc/lucidgc.h>

struct vector {
    lgc_header header;
    void *slots[];
};

extern lgc_type blob_type;
extern lgc_type node_type;
extern lgc_type vector_type;

/* For lgc_setup; set it before starting. */
extern unsigned offered_barriers;

lgc_type define_type(lgc_type_info info);
void *new_instance(lgc_type type, size_t bytes);
struct vector *new_vector(size_t length);

/* Keeps a weak reference to the object, and returns its index for `watched`, which gives the object or NULL.
 * The object may have moved by then. */
size_t watch(void *object);
void *watched(size_t index);

/* Where the kept objects are now, and how many of them are no longer there. */
const uintptr_t *note_places(void);
size_t count_moved(const uintptr_t *places);

size_t nursery_bytes(void);
