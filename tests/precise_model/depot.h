/* Work that is hard on a concurrent marker. In the rest of an island most objects are young or have several
 * holders, so a store that the marker misses seldom loses one. A depot has rows of shelves, which are holders
 * of every kind, and roots of every kind. Their places hold parcels: objects that last and have no other
 * holder. Parcels keep changing places, so at any moment of a marking some go from where it has yet to look
 * to where it has looked. No walk from the island's other roots comes to a shelf. */
#pragma once

#include "island.h"

/* Both are safepoints. */
void depot_build(struct island *island);
void step_depot(struct island *island);
