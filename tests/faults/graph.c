#include "graph.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A list that memory ran out for is shorter. Its nodes count down to 1 in the low bits of their stamps. */
enum {
    LIST_SHIFT = 16,
    GRAPH_SHIFT = 48
};

atomic_size_t refusals;

void expect(bool holds, const char *what)
{
    if (holds)
        return;
    (void)fprintf(stderr, "subject: expected that %s\n", what);
    _exit(DAMAGED_STATUS);
}

struct object *new_stamped(enum shape shape, size_t bytes, uint64_t stamp)
{
    struct object *object = door_new(shape, bytes);
    if (!object) {
        refusals++;
        return NULL;
    }
    if (shape == TABLE || door_is_precise)
        expect(!object->stamp && memcmp(&object->stamp, object->slots, bytes - sizeof *object) == 0,
               "a new object is zero");
    object->stamp = stamp;
    return object;
}

void graph_begin(struct graph *graph, size_t lists, size_t nodes_per_list, size_t node_bytes)
{
    static _Atomic uint64_t count;
    *graph = (struct graph){.lists = lists,
                            .nodes_per_list = nodes_per_list,
                            .node_bytes = node_bytes,
                            .first_stamp = ++count << GRAPH_SHIFT};
    door_hold(&graph->frame, &graph->table);
    graph->table = new_stamped(TABLE, sizeof(struct object) + lists * sizeof(void *), graph->first_stamp);
    graph_renew(graph, lists);
}

static uint64_t stamp_of(const struct graph *graph, size_t list)
{
    return graph->first_stamp + ((list + 1) << LIST_SHIFT);
}

static void renew_list(struct graph *graph, size_t list)
{
    door_store(graph->table, list, NULL);
    for (size_t length = 1; length <= graph->nodes_per_list; length++) {
        struct object *node = new_stamped(TABLE, graph->node_bytes, stamp_of(graph, list) + length);
        if (!node)
            return;
        door_store(node, 0, graph->table->slots[list]);
        door_store(graph->table, list, node);
    }
}

void graph_renew(struct graph *graph, size_t lists)
{
    /* A prime, so that those which die lie all over the heap. */
    enum {
        STRIDE = 7919
    };
    for (size_t done = 0; graph->table && done < lists; done++) {
        renew_list(graph, graph->next_list);
        graph->next_list = (graph->next_list + STRIDE) % graph->lists;
    }
}

void graph_verify(const struct graph *graph)
{
    if (!graph->table)
        return;
    expect(graph->table->stamp == graph->first_stamp, "a table that is held keeps its stamp");
    for (size_t list = 0; list < graph->lists; list++) {
        const struct object *node = graph->table->slots[list];
        size_t length = node ? node->stamp - stamp_of(graph, list) : 0;
        expect(length == graph->nodes_per_list || (refusals && length < graph->nodes_per_list),
               "a list keeps its length");
        for (; length; length--, node = node->slots[0])
            expect(node && node->stamp == stamp_of(graph, list) + length, "a node keeps its stamp");
        expect(!node, "a list keeps its end");
    }
}

void graph_end(struct graph *graph)
{
    graph_verify(graph);
    door_let_go(&graph->frame);
    graph->table = NULL;
}
