/* Short lists whose every word follows from a seed, so that any loss or damage shows. */
#pragma once

#include "door.h"
#include "soak.h"

enum {
    CHAIN_LENGTH = 8
};

struct data {
    lgc_header header;
    uint64_t words[];
};

struct node {
    lgc_header header;
    struct node *next;
    struct data *data;
    uint64_t seed;
    uint64_t next_seed;
    uint32_t slot; /* of the table, for a node with a finalizer */
    bool is_finalized;
};

struct node *chain_new(uint64_t seed);

/* Ends the process unless the chain is whole. It reaches no safepoint. */
void chain_check(const struct node *head, uint64_t seed, const char *holder);

/* Exchanges what follows the nodes at `depth`, so that objects pass from one old holder to another. */
void chain_swap_tails(struct node *one, struct node *other, size_t depth);

void make_garbage(struct random *random);
