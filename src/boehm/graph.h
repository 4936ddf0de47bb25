/* What the files that show Boehm's heap as a graph share. */
#pragma once

#include "trace/graph.h"
#include "trace/marker.h"

/* The program's callbacks and mark procedures speak to a marker, so the walk has one that only reports. */
struct walker {
    struct mark_observer observer;
    struct graph_visitor *visitor;
    struct marker *outer_marker;
    const char *origin; /* words are numbered from here; if NULL, as they come */
    size_t edge_count;
    const char *edge_name; /* for those that are no guesses; may be NULL */
    bool is_in_callback;
    bool is_in_pushed_stack;
    struct marker marker;
};

/* During a walk. */
INTERNAL struct walker *walker;

/* The object that the word would keep alive, or NULL. */
const char *walker_target(uintptr_t word, bool takes_any_interior);

enum word_place {
    IN_DATA,
    IN_THREAD_LOCAL,
    ON_STACK,
    ON_PARKED_STACK, /* data that makecontext has been given */
};

void walker_show_words(const void *start, const void *end, enum word_place place);

/* Shows what the marker has put off, and numbers the words of the next root from `origin`. */
void walker_turn_to(const void *origin);

void walker_begin_root(enum root_kind kind, const char *name, const void *origin);
void walker_visit_roots(void);
void walker_visit_finalizable(void);
