#include "chain.h"

#include <inttypes.h>

enum {
    LARGE_ODDS = 4096,
    LARGE_WORDS = 16 * 1024,
    MEDIUM_ODDS = 64,
    MEDIUM_WORDS = 512,
    SMALL_WORDS = 12,
    /* Beyond the default of off-heap-from. */
    HUGE_BYTES = 9 << 20,
    HUGE_ODDS = 2000,
};

static size_t words_of(uint64_t seed)
{
    uint64_t bits = scramble(seed);
    size_t most = bits % LARGE_ODDS == 0 ? LARGE_WORDS : bits % MEDIUM_ODDS == 0 ? MEDIUM_WORDS : SMALL_WORDS;
    return 1 + (bits >> 32) % most;
}

struct node *chain_new(uint64_t seed)
{
    struct {
        struct node *head;
        struct data *data;
    } live = {0};
    lgc_frame frame;
    door_push(&frame, &live, 2);
    for (size_t depth = CHAIN_LENGTH; depth--;) {
        uint64_t own_seed = depth ? scramble(seed + depth) : seed;
        size_t words = words_of(own_seed);
        live.data = door_new_data(sizeof(struct data) + words * sizeof(uint64_t));
        for (size_t i = 0; i < words; i++)
            live.data->words[i] = own_seed * (i + 1);
        struct node *node = door_new_node();
        REQUIRE(!node->next && !node->data && !node->seed && !node->is_finalized, "a new node is not clear");
        node->next = live.head;
        node->data = live.data;
        node->seed = own_seed;
        node->next_seed = live.head ? live.head->seed : 0;
        live.head = node;
    }
    door_pop(&frame);
    return live.head;
}

void chain_check(const struct node *head, uint64_t seed, const char *holder)
{
    const struct node *node = head;
    for (size_t depth = 0; depth < CHAIN_LENGTH; depth++) {
        REQUIRE(node && node->seed == seed && node->data, "node %zu at %p, held by %s, is damaged", depth,
                (void *)node, holder);
        for (size_t i = 0, words = words_of(seed); i < words; i++)
            REQUIRE(node->data->words[i] == seed * (i + 1),
                    "word %zu of the data at %p, held by %s, is damaged: %#" PRIx64, i, (void *)node->data,
                    holder, node->data->words[i]);
        seed = node->next_seed;
        node = node->next;
    }
    REQUIRE(!node, "the end of a chain held by %s is damaged", holder);
    counts.chains++;
}

void chain_swap_tails(struct node *one, struct node *other, size_t depth)
{
    for (; depth; depth--) {
        one = one->next;
        other = other->next;
    }
    struct node *tail = one->next;
    uint64_t tail_seed = one->next_seed;
    door_store(one, &one->next, other->next);
    one->next_seed = other->next_seed;
    door_store(other, &other->next, tail);
    other->next_seed = tail_seed;
}

void make_garbage(struct random *random)
{
    for (size_t i = random_below(random, 16); i; i--)
        chain_new(new_seed(random));
    door_new_vector(random_below(random, one_in(random, 64) ? 20000 : 200));
    if (one_in(random, HUGE_ODDS))
        door_new_data(HUGE_BYTES);
}
