#include "model/graph.h"

#include "support/assertions.h"
#include "support/process.h"

enum {
    MAX_DEPTH = 12
};

/* A reference in the model, and the word that it stands for. */
struct place {
    struct edge *edge;
    void **slot;
};

void graph_create(struct graph *graph, uint64_t seed, size_t root_count, size_t max_steps)
{
    assert_at_least(root_count, STACK_ROOTS);
    *graph = (struct graph){
        .random = {scramble(seed)},
        .first_id = seed << 32,
        .root_count = root_count,
        .roots = unscanned_memory(root_count * sizeof(struct edge)),
        .root_slots = unscanned_memory(root_count * sizeof(void *)),
        .nodes = unscanned_memory(max_steps * sizeof(struct node)),
    };
    for (size_t i = 0; i < root_count; i++)
        graph->roots[i] = NO_EDGE;
    GC_add_roots(graph->root_slots, graph->root_slots + root_count);
}

/* Follows up to `depth` random edges from a random root, and stops early at an empty one or at a leaf. */
static struct place walk(struct graph *graph, size_t depth)
{
    size_t root = random_below(&graph->random, graph->root_count);
    struct place place = {&graph->roots[root],
                          (root < STACK_ROOTS ? graph->stack_slots : graph->root_slots) + root};
    for (;; depth--) {
        assert_ptr_equal(*place.slot, GC_REVEAL_POINTER(place.edge->value));
        struct node *node = place.edge->target;
        if (depth == 0 || !node || node->edge_count == 0)
            return place;
        size_t index = random_below(&graph->random, node->edge_count);
        place = (struct place){&node->edges[index], node_slot(node, index)};
    }
}

static struct place random_place(struct graph *graph)
{
    return walk(graph, random_below(&graph->random, MAX_DEPTH));
}

static void store(struct graph *graph, struct place place, struct node *target)
{
    if (place.edge->target)
        place.edge->target->references--;
    if (target)
        target->references++;
    void *value = target ? node_reference(target, &graph->random) : NULL;
    *place.slot = value;
    *place.edge = (struct edge){target, GC_HIDE_POINTER(value)};
}

static void add_object(struct graph *graph)
{
    struct node *node = &graph->nodes[graph->node_count];
    uint64_t id = graph->first_id + graph->node_count++;
    void *object = node_allocate(node, id, random_place(graph).edge->target, &graph->random);
    store(graph, walk(graph, MAX_DEPTH), node);
    GC_reachable_here(object);
}

/* Makes sharing and cycles. */
static void add_edge(struct graph *graph)
{
    struct node *target = random_place(graph).edge->target;
    store(graph, walk(graph, MAX_DEPTH), target);
}

/* Takes a reference from an object that a concurrent cycle may not have scanned to one that it may have. */
static void swap_edges(struct graph *graph)
{
    struct place one = random_place(graph);
    struct place other = random_place(graph);
    struct node *target = one.edge->target;
    void *object = *one.slot;
    store(graph, one, other.edge->target);
    store(graph, other, target);
    GC_reachable_here(object);
}

static void free_or_reallocate(struct graph *graph, bool reallocate)
{
    struct place place = random_place(graph);
    struct node *node = place.edge->target;
    if (!node || node->references != 1 || (reallocate && !node_can_reallocate(node)))
        return;
    if (graph->spares_typed_arrays && node->sort == SORT_TYPED_ARRAY)
        return;
    void *object = GC_REVEAL_POINTER(node->address);
    GC_reachable_here(object);
    store(graph, place, NULL);
    if (reallocate) {
        object = node_reallocate(node, &graph->random);
        store(graph, place, node);
    } else {
        node_free(node);
    }
    GC_reachable_here(object);
}

static void inspect(struct graph *graph)
{
    const struct node *node = random_place(graph).edge->target;
    if (node)
        assert_node_alive(node);
}

static void *reveal_link(void *node)
{
    GC_hidden_pointer link = ((const struct node *)node)->link;
    return link ? GC_REVEAL_POINTER(link) : NULL;
}

/* Makes a weak reference strong. An older node may lead to an uncollectable object that has been freed. */
static void revive(struct graph *graph, size_t first_node)
{
    if (graph->node_count == first_node)
        return;
    struct node *node =
        &graph->nodes[first_node + random_below(&graph->random, graph->node_count - first_node)];
    void *object =
        node->link_sort == LINK_SHORT && !node->freed ? GC_call_with_alloc_lock(reveal_link, node) : NULL;
    if (object)
        store(graph, walk(graph, MAX_DEPTH), node);
    GC_reachable_here(object);
}

static void step(struct graph *graph, size_t first_node)
{
    if (graph->revives && !random_below(&graph->random, 4))
        revive(graph, first_node);
    for (size_t i = 0; i < graph->swaps_per_step; i++)
        swap_edges(graph);
    size_t percent = random_below(&graph->random, 100);
    if (percent < 66)
        add_object(graph);
    else if (percent < 74)
        add_edge(graph);
    else if (percent < 77)
        store(graph, random_place(graph), NULL);
    else if (percent < 89)
        free_or_reallocate(graph, percent >= 81);
    else if (percent < 99)
        inspect(graph);
    else
        GC_invoke_finalizers();
}

/* One word at a time and in this order, so that a collection at any moment sees each root. */
static void move_roots(void *volatile *to, void *volatile *from)
{
    for (size_t i = 0; i < STACK_ROOTS; i++) {
        to[i] = from[i];
        from[i] = NULL;
    }
}

NOINLINE void graph_mutate(struct graph *graph, size_t steps)
{
    void *stack_slots[STACK_ROOTS];
    graph->stack_slots = stack_slots;
    move_roots(stack_slots, graph->root_slots);
    for (size_t i = 0, first_node = graph->node_count; i < steps; i++)
        step(graph, first_node);
    move_roots(graph->root_slots, stack_slots);
    graph->stack_slots = NULL;
}
