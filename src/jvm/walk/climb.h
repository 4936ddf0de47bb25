/* What is known of the objects that lead to the samples of one class: a graph of bounded size. */
#pragma once

#include "jvm/walk/classes.h"

enum {
    CLIMB_MOST_NODES = 4096,
    CLIMB_MOST_EDGES = 4 * CLIMB_MOST_NODES,
    CLIMB_SLOTS = 4 * CLIMB_MOST_NODES,
};

/* An object, the static fields of a class, or a linked structure as a whole. */
struct climb_node {
    uintptr_t address;
    const struct walked_class *class;
    enum holder_kind kind; /* how it holds the nodes below it */
    bool is_end;           /* static fields or a thread, which need no holder */
    unsigned depth;        /* the pass that found it; 0 for a sample */
    unsigned referrers;
    uint64_t samples; /* a bit for each that it leads to */
};

struct climb_edge {
    uint16_t from, to;
};

/* All zero is empty. */
struct climb {
    unsigned depth; /* of the pass under way */
    size_t node_count, edge_count;
    /* In one pass: whoever refers to a long structure of its class is taken to hold it. */
    struct climb_node *chain;
    const struct walked_class *last_chain_class;
    struct climb_node nodes[CLIMB_MOST_NODES];
    struct climb_edge edges[CLIMB_MOST_EDGES];
    uint16_t slots[CLIMB_SLOTS]; /* by address: a node's index plus one */
};

static inline uint16_t *climb_slot(struct climb *climb, uintptr_t address)
{
    for (size_t index = address * UINT64_C(0x9E3779B97F4A7C15) >> 40;; index++) {
        uint16_t *slot = &climb->slots[index % CLIMB_SLOTS];
        if (LIKELY(!*slot) || climb->nodes[*slot - 1].address == address)
            return slot;
    }
}

/* The node at that address, if this pass looks for its referrers. */
static inline struct climb_node *climb_wanted(struct climb *climb, uintptr_t address)
{
    uint16_t number = *climb_slot(climb, address);
    return UNLIKELY(number) && climb->nodes[number - 1].depth + 1 == climb->depth ? &climb->nodes[number - 1]
                                                                                  : NULL;
}

void climb_add_sample(struct climb *climb, uintptr_t address, const struct walked_class *class,
                      unsigned number);
/* Of `holder`, the address, the class, the kind and `is_end` are set. */
void climb_add_referrer(struct climb *climb, struct climb_node holder, struct climb_node *held);

/* After a pass. False if another would tell no more. */
bool climb_goes_on(struct climb *climb);

void climb_write_path(const struct climb *climb, struct holder_path *path);
