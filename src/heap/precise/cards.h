/* The card table. A dirty card may have a field that refers to a young object, or to one that a
 * concurrent marker has not seen. So that a scavenge need not
 * read the whole table, a deck is dirty if any of its cards is; the off-heap area has no decks. */
#pragma once

#include "heap/precise/object.h"

enum {
    CARD_BYTES = 1 << CARD_SHIFT,
    DECK_BYTES = 1 << DECK_SHIFT,
};

_Static_assert((int)CARD_SHIFT == (int)LGC_CARD_SHIFT, "the inline barrier reads this table");

struct card_rules {
    bool are_kept;       /* for a nursery */
    bool are_for_marker; /* stores of unmarked objects dirty them too */
    bool bypass_decks;   /* generated code dirties cards alone */
};

INTERNAL struct card_rules card_rules;

static inline uint8_t *card_of(const void *address)
{
    return &space.cards[space_offset(address) >> CARD_SHIFT];
}

static inline void card_dirty(const void *address)
{
    STORE_RELAXED(*card_of(address), CARD_DIRTY);
    if (LIKELY(!is_off_heap(address)))
        STORE_RELAXED(space.decks[space_offset(address) >> DECK_SHIFT], CARD_DIRTY);
}

void cards_dirty(const char *start, size_t bytes);

bool cards_have_dirty(const char *start, size_t bytes);

/* With the world stopped. Cleans each dirty card and then visits it, in address order; `visit` may be NULL.
 * Returns the bytes of table that it has read. */
size_t cards_take_dirty(void (*visit)(char *card_start, void *context), void *context);
