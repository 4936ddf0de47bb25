/* Lengauer and Tarjan's algorithm with balanced linking, nearly linear in the edges. The iterative algorithms
 * and Semi-NCA are quadratic on long lists whose links share what they point to, and compression alone takes
 * several times as long on a large tangled graph. */
#include "cli/why/dominators.h"

#include "cli/command.h"
#include "cli/why/progress.h"

#include <stdlib.h>
#include <string.h>

/* About as many loads as a processor keeps in flight. */
enum {
    PREFETCH_DISTANCE = 16,
};

struct label {
    uint32_t vertex, semidominator;
};

/* Nodes go by their number in depth-first order here. One more vertex, of size 0, stands for none. */
struct vertex {
    uint32_t parent, semidominator;
    /* The forest of the finished vertices. */
    uint32_t ancestor; /* NO_NODE at a root */
    uint32_t child, size;
    struct label least;
};

struct search {
    uint32_t count;
    uint32_t *node_at, *number_of;
    struct vertex *vertices;
    uint32_t *first_source, *sources;
    uint32_t *stack;
};

static uint32_t *no_nodes(size_t count)
{
    return memset(resized(NULL, count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

static uint32_t discover(struct search *search, uint32_t node, uint32_t parent)
{
    uint32_t number = search->count++;
    search->number_of[node] = number;
    search->node_at[number] = node;
    search->vertices[number] =
        (struct vertex){.parent = parent, .ancestor = NO_NODE, .size = 1, .least = {number, number}};
    progress_reach(number);
    return number;
}

static void number_depth_first(struct search *search, const struct heapsnapshot *snapshot)
{
    uint32_t *next_edge = search->stack;
    uint32_t current = discover(search, 0, NO_NODE);
    next_edge[current] = snapshot->first_edge[0];
    while (current != NO_NODE) {
        if (next_edge[current] == snapshot->first_edge[search->node_at[current] + 1]) {
            current = search->vertices[current].parent;
            continue;
        }
        const struct snapshot_edge *edge = &snapshot->edges[next_edge[current]++];
        if (edge->kind != EDGE_WEAK && search->number_of[edge->to] == NO_NODE) {
            current = discover(search, edge->to, current);
            next_edge[current] = snapshot->first_edge[edge->to];
        }
    }
}

/* By number, so that the main loop reads them in order. */
static void list_sources(struct search *search, const struct heapsnapshot *snapshot)
{
    uint32_t *first = search->first_source = allocated(search->count + 1, sizeof *first);
    uint32_t *targets = no_nodes(snapshot->edge_count + 1);
    for (uint32_t node = 0; node < snapshot->node_count; node++)
        for (uint32_t index = snapshot->first_edge[node]; index < snapshot->first_edge[node + 1]; index++)
            if (search->number_of[node] != NO_NODE && snapshot->edges[index].kind != EDGE_WEAK)
                targets[index] = search->number_of[snapshot->edges[index].to];
    for (uint32_t index = 0; index < snapshot->edge_count; index++)
        if (targets[index] != NO_NODE)
            first[targets[index]]++;
    for (uint32_t number = 0; number < search->count; number++)
        first[number + 1] += first[number];
    search->sources = allocated(first[search->count] + 1, sizeof *search->sources);
    for (uint32_t node = 0; node < snapshot->node_count; node++)
        for (uint32_t index = snapshot->first_edge[node]; index < snapshot->first_edge[node + 1]; index++)
            if (targets[index] != NO_NODE)
                search->sources[--first[targets[index]]] = search->number_of[node];
    free(targets);
}

static struct label lesser(struct label own, struct label other)
{
    return other.semidominator < own.semidominator ? other : own;
}

/* The least semidominator among the finished vertices from `number` upwards. */
static struct label evaluate(struct search *search, uint32_t number)
{
    struct vertex *vertices = search->vertices;
    if (vertices[number].ancestor == NO_NODE)
        return vertices[number].least;
    size_t depth = 0;
    for (uint32_t step = number; vertices[vertices[step].ancestor].ancestor != NO_NODE;
         step = vertices[step].ancestor)
        search->stack[depth++] = step;
    while (depth > 0) {
        struct vertex *vertex = &vertices[search->stack[--depth]];
        const struct vertex *above = &vertices[vertex->ancestor];
        vertex->least = lesser(vertex->least, above->least);
        vertex->ancestor = above->ancestor;
    }
    return lesser(vertices[number].least, vertices[vertices[number].ancestor].least);
}

/* Joins a finished vertex to its parent: LINK of the paper's "sophisticated" version. */
static void link_to_parent(struct search *search, uint32_t number)
{
    struct vertex *vertices = search->vertices, *parent = &vertices[vertices[number].parent];
    struct label least = {number, vertices[number].semidominator};
    uint32_t top = number, size = vertices[number].size;
    while (least.semidominator < vertices[vertices[top].child].least.semidominator) {
        struct vertex *vertex = &vertices[top], *child = &vertices[vertex->child];
        if (vertex->size + vertices[child->child].size >= 2 * child->size) {
            child->ancestor = top;
            vertex->child = child->child;
        } else {
            child->size = vertex->size;
            top = vertex->ancestor = vertex->child;
        }
    }
    vertices[number].least = vertices[top].least = least;
    parent->size += size;
    if (parent->size < 2 * size) {
        uint32_t smaller = parent->child;
        parent->child = top;
        top = smaller;
    }
    for (; top != search->count; top = vertices[top].child)
        vertices[top].ancestor = vertices[number].parent;
}

static uint32_t semidominator_of(struct search *search, uint32_t current)
{
    uint32_t least = current;
    for (uint32_t index = search->first_source[current]; index < search->first_source[current + 1]; index++) {
        if (index >= PREFETCH_DISTANCE)
            __builtin_prefetch(&search->vertices[search->sources[index - PREFETCH_DISTANCE]].ancestor);
        uint32_t source = search->sources[index];
        if (source > current)
            source = evaluate(search, source).semidominator;
        if (source < least)
            least = source;
    }
    return least;
}

/* By number. Until its turn, a vertex's entry links the bucket of those with one semidominator. */
static uint32_t *immediate_dominators(struct search *search)
{
    uint32_t *dominator = no_nodes(search->count), *bucket = no_nodes(search->count);
    for (uint32_t number = 0; number <= search->count; number++)
        search->vertices[number].child = search->count;
    for (uint32_t current = search->count; current-- > 0;) {
        for (uint32_t member = bucket[current], next; member != NO_NODE; member = next) {
            next = dominator[member];
            struct label least = evaluate(search, member);
            dominator[member] = least.semidominator < current ? least.vertex : current;
        }
        if (current == 0)
            break;
        struct vertex *vertex = &search->vertices[current];
        vertex->semidominator = semidominator_of(search, current);
        link_to_parent(search, current);
        dominator[current] = bucket[vertex->semidominator];
        bucket[vertex->semidominator] = current;
        progress_reach(search->count - current);
    }
    for (uint32_t number = 1; number < search->count; number++)
        if (dominator[number] != search->vertices[number].semidominator)
            dominator[number] = dominator[dominator[number]];
    free(bucket);
    return dominator;
}

struct dominators dominators_find(const struct heapsnapshot *snapshot)
{
    uint32_t node_count = snapshot->node_count;
    struct search search = {
        .node_at = allocated(node_count, sizeof(uint32_t)),
        .number_of = no_nodes(node_count),
        .vertices = allocated(node_count + 1, sizeof(struct vertex)),
        .stack = allocated(node_count, sizeof(uint32_t)),
    };
    progress_enter(STAGE_ORDERING, node_count);
    number_depth_first(&search, snapshot);
    list_sources(&search, snapshot);
    free(search.number_of);
    progress_enter(STAGE_DOMINATORS, search.count);
    uint32_t *by_number = immediate_dominators(&search);
    free(search.vertices);
    free(search.first_source);
    free(search.sources);
    free(search.stack);

    struct dominators tree = {.parent = no_nodes(node_count),
                              .first_child = no_nodes(node_count),
                              .next_sibling = no_nodes(node_count),
                              .order = search.node_at,
                              .reachable_count = search.count};
    for (uint32_t number = 1; number < search.count; number++)
        tree.parent[tree.order[number]] = tree.order[by_number[number]];
    free(by_number);
    /* Siblings in the file's order make a walk through millions of them read memory in order. */
    for (uint32_t node = node_count - 1; node > 0; node--)
        if (tree.parent[node] != NO_NODE) {
            tree.next_sibling[node] = tree.first_child[tree.parent[node]];
            tree.first_child[tree.parent[node]] = node;
        }
    return tree;
}

void dominators_free(struct dominators *dominators)
{
    free(dominators->parent);
    free(dominators->first_child);
    free(dominators->next_sibling);
    free(dominators->order);
}

uint32_t dominators_next_below(const struct dominators *dominators, uint32_t top, uint32_t node)
{
    if (dominators->first_child[node] != NO_NODE)
        return dominators->first_child[node];
    while (node != top && dominators->next_sibling[node] == NO_NODE)
        node = dominators->parent[node];
    return node == top ? NO_NODE : dominators->next_sibling[node];
}
