/* One object as the model knows it. Nodes lie outside the collected heap and hide every address, so they
 * keep nothing alive, and they say what each byte of the object must be. */
#pragma once

#include "model/random.h"
#include "support/collector.h"

#include <stdatomic.h>
#include <stdbool.h>

enum sort {
    SORT_NORMAL,
    SORT_OFF_PAGE,
    SORT_UNCOLLECTABLE,
    SORT_POINTER_FREE,
    SORT_TYPED,
    SORT_TYPED_ARRAY,
    SORT_MARK_PROCEDURE,
};

enum link_sort {
    LINK_NONE,
    LINK_SHORT,
    LINK_LONG,
};

enum {
    MAX_EDGES = 4
};

/* The model of one reference: a root, or a word of an object. */
struct edge {
    struct node *target;
    GC_hidden_pointer value; /* The word itself, which may point inside the target. */
};

#define NO_EDGE ((struct edge){NULL, GC_HIDE_POINTER(NULL)})

/* Edges are spread over the object's odd words, up to its last whole pair of words. In sorts that are not
 * scanned conservatively, word 0 is a decoy: another object's address, which must not keep it. Every other
 * byte follows from `id`. Only the owning graph's thread writes a node, except for `finalizations`. */
struct node {
    uint64_t id;
    enum sort sort;
    size_t bytes;
    GC_hidden_pointer address;
    GC_hidden_pointer decoy;
    size_t edge_count;
    struct edge edges[MAX_EDGES];
    size_t references; /* From roots and from nodes, dead ones included. */
    enum link_sort link_sort;
    GC_hidden_pointer link;
    bool has_finalizer;
    atomic_int finalizations;
    bool freed;
    unsigned last_reached; /* The number of the last audit that reached it. */
};

/* Creates the kinds and descriptors. */
void nodes_prepare(void);

/* Allocates an object of a random sort and size, perhaps with a link or a finalizer, and returns it. */
void *node_allocate(struct node *node, uint64_t id, const struct node *decoy, struct random *random);

/* Both require that nothing refers to the object. */
void *node_reallocate(struct node *node, struct random *random);
void node_free(struct node *node);

bool node_can_reallocate(const struct node *node);

/* The word in the object that edges[index] models. */
void **node_slot(const struct node *node, size_t index);

/* A random address that must keep the object. */
void *node_reference(const struct node *node, struct random *random);

/* Fails unless every byte is right, the link is set and the finalizer has not run. */
void assert_node_alive(const struct node *node);
