#include "heap/precise/cards.h"

#include "heap/precise/off_heap.h"
#include "os/cpu.h"

struct card_rules card_rules;

void cards_dirty(const char *start, size_t bytes)
{
    for (uintptr_t card = round_down((uintptr_t)start, CARD_BYTES); card < (uintptr_t)start + bytes;
         card += CARD_BYTES)
        card_dirty((const char *)card);
}

bool cards_have_dirty(const char *start, size_t bytes)
{
    for (const uint8_t *card = card_of(start); card <= card_of(start + bytes - 1); card++)
        if (*card)
            return true;
    return false;
}

struct card_walk {
    void (*visit)(char *card_start, void *context);
    void *context;
};

static void take_deck(char *deck_start, struct card_walk walk)
{
    uint8_t *cards = card_of(deck_start);
    for (uint64_t dirty = ~cpu_zero_bytes(cards); dirty; dirty &= dirty - 1) {
        cards[__builtin_ctzll(dirty)] = 0;
        if (walk.visit)
            walk.visit(deck_start + __builtin_ctzll(dirty) * CARD_BYTES, walk.context);
    }
}

static size_t take_all_decks(char *start, size_t bytes, struct card_walk walk)
{
    for (size_t offset = 0; offset < bytes; offset += DECK_BYTES)
        take_deck(start + offset, walk);
    return bytes / CARD_BYTES;
}

static size_t take_dirty_decks(struct card_walk walk)
{
    const uint8_t *end = space.decks + (space.bytes >> DECK_SHIFT);
    for (uint8_t *deck = space.decks; (deck = (uint8_t *)cpu_find_nonzero(deck, end)) < end; deck++) {
        *deck = 0;
        take_deck(space.base + ((size_t)(deck - space.decks) << DECK_SHIFT), walk);
    }
    return (size_t)(end - space.decks);
}

size_t cards_take_dirty(void (*visit)(char *card_start, void *context), void *context)
{
    struct card_walk walk = {visit, context};
    size_t read_bytes =
        card_rules.bypass_decks ? take_all_decks(space.base, space.bytes, walk) : take_dirty_decks(walk);
    FOR_EACH_OFF_HEAP_OBJECT (each)
        if (each->has_references)
            read_bytes += take_all_decks((char *)each, sizeof *each + each->bytes, walk);
    return read_bytes;
}
