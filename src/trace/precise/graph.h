/* What the files that show precise objects as a graph share. */
#pragma once

#include "trace/graph.h"
#include "trace/precise/tracer.h"

/* Shows the values that it is given as edges, numbered as they come. */
struct slot_walker {
    lgc_visitor visitor;
    size_t count;
};

/* During a walk. */
INTERNAL struct graph_visitor *graph_visitor;

/* Shows every word that points into an object. Not in a cycle. */
void graph_show_conservatively(const void *start, const void *end, bool is_stack);

void graph_show_roots(void);
void graph_show_finalizable(void);
