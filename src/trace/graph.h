/* The heap as a graph with named roots, as each door shows it. Walking it changes no object and no mark.
 * The world is stopped, and for roots the modules are frozen. */
#pragma once

#include "os/compiler.h"

#include <stdbool.h>
#include <stdint.h>

enum root_kind {
    ROOT_GLOBAL,
    ROOT_RANGE,
    ROOT_CALLBACK,
    ROOT_HANDLE,
    ROOT_PIN,
    ROOT_UNCOLLECTABLE,
    ROOT_TOGGLE,
    ROOT_THREAD_LOCAL,
    ROOT_FRAME,
    ROOT_STACK,
    ROOT_FINALIZER,
    ROOT_KIND_COUNT
};

enum edge_strength {
    EDGE_STRONG,
    EDGE_IMPLIED, /* strong, but in no field: from an object to what stands for its type */
    EDGE_WEAK,
    EDGE_EPHEMERAL, /* strong only while `key` lives */
};

/* The name of a conservative guess that is more doubtful than most begins with a question mark. */
struct graph_edge {
    const char *target;
    const char *name; /* NULL if the index says all; else at one address throughout the pause */
    size_t index;
    bool is_in_element; /* the name is that of a field of element `index` */
    enum edge_strength strength;
    const char *key;
};

struct graph_visitor {
    void (*edge)(struct graph_visitor *visitor, const struct graph_edge *edge);
    /* The program's callbacks may ask. */
    bool (*has_reached)(struct graph_visitor *visitor, const char *object);

    /* The rest is NULL in a cycle. The edges that follow this call are the root's. */
    void (*root)(struct graph_visitor *visitor, enum root_kind kind, const char *name);
    /* A cell that looks allocated, but lies in a supply of free ones. False if it has been told before. */
    bool (*vacancy)(struct graph_visitor *visitor, const char *cell);
    bool distrusts_own_frames; /* the program is exiting, so they may be gone */
};

struct graph_door {
    /* Around every walk. False if there is no memory. The second may be repeated. */
    bool (*begin)(struct graph_visitor *visitor);
    void (*end)(void);
    /* Outside a cycle. The second comes once all that the first leads to has been reached. */
    void (*visit_roots)(void);
    void (*visit_finalizable)(void);
    void (*visit_edges)(const char *object);
    size_t (*object_bytes)(const char *object);
    /* On EVENT_MARKED. */
    bool (*has_survived)(const char *object);
    void (*visit_survivors)(void (*visit)(const char *object, void *context), void *context);
    /* At exit, with the world running: whether a cycle would meet a root that may be gone. */
    bool (*has_lost_roots)(void);
};

/* Each library has its door's. */
INTERNAL const struct graph_door graph_door;

struct mutator;

/* Begins a root with the thread's name. */
void graph_name_thread(struct graph_visitor *visitor, enum root_kind kind, const struct mutator *mutator);
