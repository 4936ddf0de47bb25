/* The live data of the latency benchmark, and the request that changes it.
 *
 * A directory holds small binary trees, whose nodes lie all over the heap in random order. Their leaves are
 * *anchors*. Each anchor holds a *token*, a node that requests move to other anchors, and may hold *cargo*,
 * a tree that a request has made and a much later one drops. */
#ifndef BENCH_LATENCY_GRAPH_H
#define BENCH_LATENCY_GRAPH_H

#include "../harness.h"

enum {
    /* What a node counts as in every size and rate: its 32 bytes and a header. No collector needs less. */
    NODE_BYTES = 40,
    /* With its four stores, a request makes 200 MB and 50,000 stores a second at this interval. */
    REQUEST_NODE_COUNT = 400,
    REQUEST_INTERVAL_NS = 80 * 1000,
};

struct graph {
    struct directory *directory; /* a root */
    struct frame frame;
    uint64_t tree_count;
    /* For so many requests a cargo stays. */
    uint64_t cargo_count;
    /* The number of the next cargo. The last cargo_count before it are in the graph. */
    uint64_t next_cargo;
    uint64_t random_count;
};

/* Defines the types too. The graph stays a root until graph_drop. */
void graph_build(struct mutator mutator, struct graph *graph, size_t live_bytes);
void graph_serve_request(struct mutator mutator, struct graph *graph);
/* Reads every live node, and ends the program if one is wrong. */
void graph_verify(const struct graph *graph);
void graph_drop(struct mutator mutator, struct graph *graph);

#endif
