/* Weak links: words that are cleared when their target dies. Everything needs the collector lock. */
#pragma once

#include "trace/address_map.h"

struct link {
    struct map_entry entry; /* the key is the word's address */
    const void *target;
};

/* Short links are cleared before finalization can revive their target, and long ones after. */
INTERNAL struct address_map short_links, long_links;

enum link_result {
    LINK_DONE,
    LINK_EXISTS,
    LINK_MISSING,
    LINK_NO_MEMORY
};

/* A link that exists gets the new target. */
enum link_result links_add(struct address_map *links, void **word, const void *target);
enum link_result links_move(struct address_map *links, void **word, void **new_word);

/* After marking. Clears and forgets the links whose target is unreached. If `final`, marking is over
 * for good and links inside unreached objects are forgotten too; a last call must say so. Returns how many it
 * has cleared. */
size_t links_clear_dead(struct address_map *links, bool final);
