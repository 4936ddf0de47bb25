#include "trace/precise/incoming.h"

#include "heap/precise/cards.h"
#include "trace/address_map.h"
#include "trace/precise/continuations.h"

/* Bit n is the deck's nth card. */
struct deck_entry {
    struct map_entry entry;
    uint64_t cards;
};

struct card_set {
    struct lock lock;
    bool is_incomplete;
    size_t cards;
    struct deck_entry *last; /* that has been added to */
    struct address_map decks;
} CACHE_ALIGNED;

/* No batch has this number. Its cards are scanned for any that is emptied. */
enum {
    EVERY_BATCH = 0
};

static struct card_set sets[BATCH_LIMIT];

static struct deck_entry *entry_for(struct card_set *set, char *deck)
{
    set->decks.entry_bytes = sizeof(struct deck_entry);
    struct deck_entry *entry = address_map_find(&set->decks, deck);
    if (!entry && (entry = address_map_add(&set->decks, deck)))
        entry->cards = 0;
    return entry;
}

static void add_card(struct card_set *set, const void *address)
{
    char *deck = (char *)round_down((uintptr_t)address, DECK_BYTES);
    uint64_t card = UINT64_C(1) << (uintptr_t)address % DECK_BYTES / CARD_BYTES;
    if (trace.is_parallel)
        lock_acquire(&set->lock);
    if (!set->last || set->last->entry.key != deck)
        set->last = entry_for(set, deck);
    if (set->last) {
        set->cards += !(set->last->cards & card);
        set->last->cards |= card;
    } else {
        set->is_incomplete = true;
    }
    if (trace.is_parallel)
        lock_release(&set->lock);
}

void incoming_add(size_t batch, const void *field)
{
    if (batch != batch_of(field))
        add_card(&sets[batch], field);
}

/* Its host and the targets of a conservative stack are shown to no visitor. */
static bool hides_values(const char *object)
{
    const struct continuation *continuation = (const struct continuation *)object;
    return lgc_type_of(object) == LGC_TYPE_CONTINUATION &&
           continuation->state == LGC_CONTINUATION_SUSPENDED &&
           (continuation->host || continuation_is_conservative(continuation));
}

void incoming_add_whole(uint64_t batches, const char *object)
{
    const struct continuation *continuation = (const struct continuation *)object;
    if (hides_values(object) && continuation_is_conservative(continuation))
        add_card(&sets[EVERY_BATCH], object);
    else if (hides_values(object))
        batches |= UINT64_C(1) << batch_of(continuation->host);
    FOR_EACH_BATCH (batch, batches & regions.candidates)
        incoming_add(batch, object);
}

size_t incoming_cards(size_t batch)
{
    return sets[batch].is_incomplete || sets[EVERY_BATCH].is_incomplete ? SIZE_MAX : sets[batch].cards;
}

static void dirty_set(const struct card_set *set)
{
    const struct deck_entry *entries = set->decks.entries.data;
    for (uint32_t i = 0; i < set->decks.count; i++)
        for (uint64_t cards = entries[i].cards; cards; cards &= cards - 1)
            card_dirty((char *)entries[i].entry.key + __builtin_ctzll(cards) * CARD_BYTES);
}

static void forget_set(struct card_set *set)
{
    address_map_free(&set->decks);
    *set = (struct card_set){0};
}

void incoming_dirty_cards(size_t batch)
{
    dirty_set(&sets[batch]);
    if (!regions.condemned)
        dirty_set(&sets[EVERY_BATCH]);
}

void incoming_forget(size_t batch)
{
    forget_set(&sets[batch]);
    if (!regions.candidates)
        forget_set(&sets[EVERY_BATCH]);
}
