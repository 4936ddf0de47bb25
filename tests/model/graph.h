/* A random object graph and its model. One thread at a time works on it; all graphs share the heap. */
#pragma once

#include "model/node.h"

/* While a thread mutates the graph, this many of its roots are on that thread's stack alone. */
enum {
    STACK_ROOTS = 64
};

struct graph {
    struct random random;
    uint64_t first_id;
    size_t root_count;
    struct edge *roots;
    void **root_slots;  /* A registered range. */
    void **stack_slots; /* Stand in for the first STACK_ROOTS of them, or NULL. */
    struct node *nodes; /* Every node ever made. They are not reused, since a finalizer may come late. */
    size_t node_count;
    unsigned audits;
    size_t swaps_per_step;
    bool revives;             /* Takes objects back from their links, so the calls depend on the collector. */
    bool spares_typed_arrays; /* From GC_free. */
};

void graph_create(struct graph *graph, uint64_t seed, size_t root_count, size_t max_steps);

/* Makes random changes, each to a part that it reaches from the roots. */
void graph_mutate(struct graph *graph, size_t steps);
