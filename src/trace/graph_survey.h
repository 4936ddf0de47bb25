/* Finds all that the roots reach, without collecting. */
#pragma once

#include "trace/graph.h"
#include "trace/graph_index.h"

enum {
    /* What does not fit waits in the index, which is then searched. */
    SURVEY_STACK_ENTRIES = 64 * 1024
};

/* Roots are read once and kept, since stacks change and callbacks need not repeat themselves. */
struct survey_root {
    enum root_kind kind;
    size_t name_offset;
    size_t first_edge;
    size_t edge_count; /* not 0 */
};

struct survey_root_edge {
    const char *target;
    const char *name;
    size_t index;
};

/* It is large, and starts as zeros. */
struct survey {
    struct graph_visitor visitor;
    struct graph_index index;
    struct buffer roots, root_edges, root_names;
    size_t root_count, root_edge_count, root_name_bytes;
    struct survey_root coming_root; /* it is kept once it has an edge */
    /* For each key of an ephemeron, a chain of values. */
    struct address_map keys;
    struct buffer values;
    uint32_t value_count;
    bool has_failed;
    bool has_waiting;
    size_t depth;
    const char *stack[SURVEY_STACK_ENTRIES];
};

/* False if memory has run out. Either way survey_end must follow. */
bool survey_take(struct survey *survey, bool distrusts_own_frames);
void survey_end(struct survey *survey);

/* Shows survey->visitor an object's edges. An ephemeron's value is shown as an edge of its key. */
void survey_visit_edges(struct survey *survey, const char *object);
