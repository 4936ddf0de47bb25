#include "table.h"

#include <stdlib.h>

/* What a slot must hold, kept outside the heap. */
struct slot {
    claim is_claimed;
    _Atomic uint64_t seed;
    uint64_t weak_seed; /* of this chain or an earlier one; 0 without a weak link */
};

static struct {
    struct vector *chains, *weak_links;
} roots;
static struct slot *slots;
static size_t slot_count;

static void fill(size_t index, struct random *random)
{
    uint64_t seed = new_seed(random);
    struct node *head = chain_new(seed);
    head->slot = index;
    slots[index].seed = seed;
    door_store(roots.chains, &roots.chains->items[index], head);
    if (one_in(random, 4))
        door_finalize_later(head);
    if (!slots[index].weak_seed && one_in(random, 4)) {
        void *weak = door_new_weak(roots.chains->items[index]);
        door_store(roots.weak_links, &roots.weak_links->items[index], weak);
        slots[index].weak_seed = seed;
    }
}

static void check(size_t index)
{
    struct slot *slot = &slots[index];
    chain_check(roots.chains->items[index], slot->seed, "the table");
    if (!slot->weak_seed)
        return;
    struct node *target = door_weak_target(roots.weak_links->items[index]);
    if (slot->weak_seed == slot->seed) {
        REQUIRE(target == roots.chains->items[index], "a weak link to a live object is %p", (void *)target);
    } else if (target) {
        chain_check(target, slot->weak_seed, "a weak link");
        REQUIRE(!target->is_finalized, "a weak link leads to a finalized object");
    } else {
        door_store(roots.weak_links, &roots.weak_links->items[index], NULL);
        slot->weak_seed = 0;
        counts.weak_links++;
    }
}

void table_init(size_t count, struct random *random)
{
    slot_count = count;
    slots = calloc(count, sizeof *slots);
    REQUIRE(slots, "no memory for the table");
    door_add_roots(&roots, 2);
    roots.chains = door_new_vector(count);
    roots.weak_links = door_new_vector(count);
    for (size_t i = 0; i < count; i++)
        fill(i, random);
}

void table_visit(struct random *random)
{
    size_t one = random_below(random, slot_count), other = random_below(random, slot_count);
    if (!try_claim(&slots[one].is_claimed))
        return;
    check(one);
    if (one_in(random, 2)) {
        fill(one, random);
    } else if (try_claim(&slots[other].is_claimed)) {
        chain_swap_tails(roots.chains->items[one], roots.chains->items[other],
                         random_below(random, CHAIN_LENGTH));
        slots[other].is_claimed = false;
    }
    slots[one].is_claimed = false;
}

void table_check(void)
{
    for (size_t i = 0; i < slot_count; i++)
        if (try_claim(&slots[i].is_claimed)) {
            check(i);
            slots[i].is_claimed = false;
        }
}

void table_finalize(struct node *head)
{
    chain_check(head, head->seed, "a finalizer");
    REQUIRE(slots[head->slot].seed != head->seed, "a live object was finalized");
    REQUIRE(!head->is_finalized, "an object was finalized twice");
    head->is_finalized = true;
    counts.finalizers++;
}
