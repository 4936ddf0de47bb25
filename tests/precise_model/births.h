/* Steps that make objects. All are safepoints. */
#pragma once

#include "island.h"

/* Each of these gives an object that nothing refers to, or NO_VALUE if memory has run out. */

/* With no edges. */
struct value new_object(struct island *island, const struct shape *shape, lgc_type type, size_t bytes);
struct value new_pair(struct island *island);

/* A weak or a soft one. */
struct value new_reference(struct island *island, struct value target);
struct value new_ephemeron(struct island *island, struct value key, struct value value);

/* Suspended, with so many values. */
struct value new_continuation(struct island *island, size_t count);

/* The only instance of an anonymous type, or of a type in a new loader. */
struct value new_of_new_type(struct island *island, struct value owner);

/* Another instance of a type that perhaps only the model keeps loaded. */
struct value new_sibling(struct island *island, struct value model);

void step_object(struct island *island);
void step_chain(struct island *island);
void step_garbage(struct island *island);
void step_reference(struct island *island);
void step_ephemeron_chain(struct island *island);
void step_continuation(struct island *island);
void step_type(struct island *island);
void step_sibling(struct island *island);
