/* An island is a graph with its roots and its shadow. No edge leaves it. Threads take turns at each island,
 * so they share its objects, and work on different islands at once. */
#pragma once

#include "barriers.h"
#include "node.h"

#include <pthread.h>

enum root_kind {
    ROOT_SLOT, /* in a frame, a table of slots or what a callback visits */
    ROOT_HANDLE,
    ROOT_PIN,
    ROOT_CONSERVATIVE,
};

struct root {
    enum root_kind kind;
    struct edge edge;
    void **slot;
    lgc_handle *handle;
    lgc_handle *continuation; /* for a local variable: whose stack it is on */
    size_t interior_bytes;
};

enum {
    MOST_LOCAL_ROOTS = 32,
    MOST_REGISTERED = 256,
    /* The first holds its shelves, and the others are places for parcels. */
    DEPOT_ROOTS = 32,
};

/* The lock guards all of it. */
struct island {
    pthread_mutex_t lock;
    lgc_thread *thread; /* the visitor's */
    struct random dice;

    struct node *nodes;
    uint64_t last_id;

    /* The depot's come first, then the other lasting ones, and then the visitor's local variables. */
    struct root *roots;
    size_t root_count;

    lgc_queue *queue;
    struct node *registered[MOST_REGISTERED];
    size_t registered_count;

    /* A critical region has been open since before the last audit. */
    bool is_held_still;
    bool has_been_visited;
    enum barrier omitted; /* in the present step */
};

struct island *island_new(lgc_thread *thread, uint64_t number);

struct value root_get(struct island *island, const struct root *root);
void root_set(struct island *island, struct root *root, struct value value);

/* Never one of the depot's. */
struct root *random_root(struct island *island);

/* What an edge of the parent leads to; NO_VALUE from a reference that has been cleared. */
struct value child_of(struct island *island, struct value parent, size_t index);

/* The end of a short walk from a root, through references too. NO_VALUE if it found no object. */
struct value pick_object(struct island *island);

/* An object, an immediate or NULL. */
struct value pick_value(struct island *island);
