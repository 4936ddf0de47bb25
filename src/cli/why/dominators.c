/* Lengauer and Tarjan's algorithm with path compression, O(edges log nodes). The simpler iterative algorithms
 * and Semi-NCA are quadratic on long lists whose links share what they point to. */
#include "cli/why/dominators.h"

#include "cli/command.h"
#include "cli/why/progress.h"

#include <stdlib.h>
#include <string.h>

/* Nodes go by their number in depth-first order here. The fields that compression reads share a cache line.
 */
struct vertex {
    uint32_t ancestor; /* at first the parent in the search */
    uint32_t semidominator;
    uint32_t best, best_semidominator; /* the least on the way up to `ancestor` */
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
    search->vertices[number] = (struct vertex){parent, number, number, number};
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
            current = search->vertices[current].ancestor;
            continue;
        }
        const struct snapshot_edge *edge = &snapshot->edges[next_edge[current]++];
        if (edge->kind != EDGE_WEAK && search->number_of[edge->to] == NO_NODE) {
            current = discover(search, edge->to, current);
            next_edge[current] = snapshot->first_edge[edge->to];
        }
    }
}

/* Indexed by node, which saves each edge a look-up far away in memory. */
static void list_sources(struct search *search, const struct heapsnapshot *snapshot)
{
    uint32_t *first = search->first_source = allocated(snapshot->node_count + 1, sizeof *first);
    search->sources = allocated(snapshot->edge_count + 1, sizeof *search->sources);
    for (uint32_t edge = 0; edge < snapshot->edge_count; edge++)
        first[snapshot->edges[edge].to]++;
    for (uint32_t node = 0; node < snapshot->node_count; node++)
        first[node + 1] += first[node];
    for (uint32_t node = 0; node < snapshot->node_count; node++)
        for (uint32_t index = snapshot->first_edge[node]; index < snapshot->first_edge[node + 1]; index++) {
            const struct snapshot_edge *edge = &snapshot->edges[index];
            search->sources[--first[edge->to]] = edge->kind == EDGE_WEAK ? NO_NODE : search->number_of[node];
        }
}

/* The vertices above `current` are linked to their ancestors, and `number` is one of them. */
static const struct vertex *compress(struct search *search, uint32_t number, uint32_t current)
{
    struct vertex *vertices = search->vertices;
    size_t depth = 0;
    for (uint32_t step = number; vertices[step].ancestor > current; step = vertices[step].ancestor)
        search->stack[depth++] = step;
    while (depth > 0) {
        struct vertex *vertex = &vertices[search->stack[--depth]];
        const struct vertex *above = &vertices[vertex->ancestor];
        if (above->best_semidominator < vertex->best_semidominator) {
            vertex->best = above->best;
            vertex->best_semidominator = above->best_semidominator;
        }
        vertex->ancestor = above->ancestor;
    }
    return &vertices[number];
}

static uint32_t semidominator_of(struct search *search, uint32_t current)
{
    uint32_t node = search->node_at[current], least = current;
    for (uint32_t index = search->first_source[node]; index < search->first_source[node + 1]; index++) {
        uint32_t source = search->sources[index];
        if (source == NO_NODE)
            continue;
        if (source > current)
            source = compress(search, source, current)->best_semidominator;
        if (source < least)
            least = source;
    }
    return least;
}

/* By number. Until its turn, a vertex's entry links the bucket of those with one semidominator. */
static uint32_t *immediate_dominators(struct search *search)
{
    uint32_t *dominator = no_nodes(search->count), *bucket = no_nodes(search->count);
    for (uint32_t current = search->count; current-- > 0;) {
        for (uint32_t member = bucket[current], next; member != NO_NODE; member = next) {
            next = dominator[member];
            const struct vertex *vertex = compress(search, member, current);
            dominator[member] = vertex->best_semidominator < current ? vertex->best : current;
        }
        if (current == 0)
            break;
        struct vertex *vertex = &search->vertices[current];
        vertex->semidominator = vertex->best_semidominator = semidominator_of(search, current);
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
        .vertices = allocated(node_count, sizeof(struct vertex)),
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
    for (uint32_t number = search.count - 1; number > 0; number--) {
        uint32_t node = tree.order[number], parent = tree.order[by_number[number]];
        tree.parent[node] = parent;
        tree.next_sibling[node] = tree.first_child[parent];
        tree.first_child[parent] = node;
    }
    free(by_number);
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
