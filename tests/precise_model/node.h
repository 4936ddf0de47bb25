/* The shadow of one object, and comparing the object with it. */
#pragma once

#include "shapes.h"
#include "values.h"

/* How an audit came to a node, from the firmest way to the loosest. */
enum reach {
    UNREACHED,
    STRONGLY,
    REVIVED,   /* from the finalizer queue */
    LOOSELY,   /* through a reference that has not been cleared yet */
    IN_SHADOW, /* dead, but a finalizer queue may yet bring it back */
};

/* A reference's edges. */
enum {
    TARGET,
    EPHEMERON_VALUE,
};

struct node {
    struct node *next; /* of its island */
    uint64_t id;
    const struct shape *shape;
    lgc_type type;
    struct node *owner; /* of the type */
    size_t bytes;
    uintptr_t decoy; /* an address in the heap that fills some of the data words */
    struct outside *outside;
    uint8_t tag;
    bool is_hashed;
    uint64_t hash;
    unsigned registrations;

    enum reach reach;
    void *address; /* where it was born or last audited; NULL if that audit did not find it */
    bool has_moved;
    bool is_old; /* for certain, because it has survived a global collection in one pause */
    /* A reference that the last audit could not read, so it may have been cleared for an earlier death of a
     * target that lives again. */
    bool was_out_of_sight;

    size_t edge_count;
    struct edge edges[];
};

#define NODE_FORMAT "%s %zu (%zu bytes)"
#define NODE_DETAILS(node) (node)->shape->name, (size_t)(node)->id, (node)->bytes

/* How many values an object of that size holds within itself. */
size_t values_within(const struct shape *shape, size_t bytes);

/* Not for references. */
void **node_slot(const struct node *node, void *object, size_t index);

/* Checks that a new object is zero, and fills the words that are not values. */
void node_fill(const struct node *node, void *object);

uintptr_t node_label(const struct node *node);

/* Checks that the word is what the edge says, as far as a glance at the object shows. */
struct value follow(struct edge edge, void *word);

/* Checks everything but the edges. */
void node_compare(lgc_thread *thread, const struct node *node, void *object);
