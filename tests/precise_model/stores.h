/* Steps that change objects which exist. */
#pragma once

#include "island.h"

/* Through one of the barriers that suit the holder. No safepoint. */
void store(struct island *island, struct value holder, size_t index, struct value value);

/* Without a barrier. */
void store_plainly(struct value holder, size_t index, struct value value);

/* Puts the value in a root or in some object. No safepoint. */
void attach(struct island *island, struct value value);

void step_link(struct island *island);
void step_move(struct island *island);
void step_copy(struct island *island);
void step_fill(struct island *island);
void step_tag(struct island *island);
void step_hash(struct island *island);
void step_register(struct island *island);
