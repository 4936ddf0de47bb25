/* Steps that make objects. All are safepoints. */
#pragma once

#include "island.h"

/* An object with no edges that nothing refers to, or NO_VALUE if memory has run out. */
struct value new_pair(struct island *island);

void step_object(struct island *island);
void step_chain(struct island *island);
void step_garbage(struct island *island);
void step_reference(struct island *island);
void step_ephemeron_chain(struct island *island);
void step_continuation(struct island *island);
void step_type(struct island *island);
void step_sibling(struct island *island);
