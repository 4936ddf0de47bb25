/* Compares the heap with what the model says is reachable. No thread may be mutating the graph. */
#pragma once

#include "model/graph.h"

/* How many of the dead have a link or a finalizer, and for how many the collector has acted on it. */
struct tally {
    size_t due;
    size_t done;
};

struct audit {
    size_t live_objects;
    size_t live_bytes;
    struct tally short_links;
    struct tally long_links;
    struct tally finalizers;
};

/* Fails if any reachable object is not intact; adds the graph's figures to the audit. */
void audit_graph(struct graph *graph, struct audit *audit);

/* Checks and then frees the uncollectable objects that the roots no longer reach, as a program would. */
void free_abandoned_objects(struct graph *graph);
