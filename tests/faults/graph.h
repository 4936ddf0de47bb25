/* Lists that know what they must contain. Whatever is wrong ends the process with DAMAGED_STATUS. */
#pragma once

#include "door.h"

#include <stdatomic.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

enum {
    DAMAGED_STATUS = 70
};

/* Allocations that have returned NULL. */
extern atomic_size_t refusals;

void expect(bool holds, const char *what);

/* Checked to be zero where it must be, and then stamped. NULL if memory has run out. */
struct object *new_stamped(enum shape shape, size_t bytes, uint64_t stamp);

/* A local variable of this type is the only root of its lists. */
struct graph {
    lgc_frame frame;
    struct object *table;
    size_t lists, nodes_per_list, node_bytes;
    size_t next_list;
    uint64_t first_stamp;
};

void graph_begin(struct graph *graph, size_t lists, size_t nodes_per_list, size_t node_bytes);

/* Replaces so many lists by new ones. */
void graph_renew(struct graph *graph, size_t lists);

void graph_verify(const struct graph *graph);

/* Verifies it, and lets it go. */
void graph_end(struct graph *graph);
