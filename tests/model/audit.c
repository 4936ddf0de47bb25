#include "model/audit.h"

#include "support/assertions.h"

#include <stdlib.h>

/* A breadth-first search: `reached` is its queue and its result. */
struct search {
    struct graph *graph;
    struct node **reached;
    size_t count;
    size_t scanned;
};

static bool was_reached(const struct graph *graph, const struct node *node)
{
    return node->last_reached == graph->audits;
}

static void reach(struct search *search, struct node *node)
{
    if (!node || was_reached(search->graph, node))
        return;
    node->last_reached = search->graph->audits;
    search->reached[search->count++] = node;
}

static void close_search(struct search *search)
{
    for (; search->scanned < search->count; search->scanned++) {
        struct node *node = search->reached[search->scanned];
        for (size_t i = 0; i < node->edge_count; i++)
            reach(search, node->edges[i].target);
    }
}

static struct search search_from_roots(struct graph *graph)
{
    struct search search = {graph, calloc(graph->node_count + 1, sizeof(struct node *)), 0, 0};
    assert_non_null(search.reached);
    graph->audits++;
    for (size_t i = 0; i < graph->root_count; i++)
        reach(&search, graph->roots[i].target);
    close_search(&search);
    return search;
}

static bool is_uncollectable(const struct node *node)
{
    return node->sort == SORT_UNCOLLECTABLE && !node->freed;
}

void free_abandoned_objects(struct graph *graph)
{
    struct search search = search_from_roots(graph);
    size_t reached_from_roots = search.count;
    for (size_t i = 0; i < graph->node_count; i++)
        if (is_uncollectable(&graph->nodes[i]))
            reach(&search, &graph->nodes[i]);
    close_search(&search);
    for (size_t i = reached_from_roots; i < search.count; i++)
        assert_node_alive(search.reached[i]);
    for (size_t i = reached_from_roots; i < search.count; i++)
        if (is_uncollectable(search.reached[i]))
            node_free(search.reached[i]);
    free(search.reached);
}

static void count(struct tally *tally, bool due, bool done)
{
    tally->due += due;
    tally->done += due && done;
}

NOINLINE void audit_graph(struct graph *graph, struct audit *audit)
{
    free(search_from_roots(graph).reached);
    for (const struct node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        if (was_reached(graph, node)) {
            assert_node_alive(node);
            audit->live_objects++;
            audit->live_bytes += node->bytes;
        } else if (node->freed) {
            assert_int_equal(node->finalizations, 0);
            assert_int_not_equal(node->link, 0);
        } else {
            count(&audit->short_links, node->link_sort == LINK_SHORT, node->link == 0);
            count(&audit->long_links, node->link_sort == LINK_LONG, node->link == 0);
            count(&audit->finalizers, node->has_finalizer, node->finalizations == 1);
        }
    }
}
