#include "cli/why/paths.h"

#include "cli/command.h"
#include "cli/why/progress.h"

#include <stdlib.h>
#include <string.h>

/* In nodes, each of which starts several loads. */
enum {
    PREFETCH_DISTANCE = 4,
};

enum trust {
    TRUST_NO_GUESS,
    TRUST_GUESSES_OFF_STACKS,
    TRUST_ALL,
};

struct search {
    const struct heapsnapshot *snapshot;
    const struct typing *types;
    struct arrival *arrivals; /* a length of 0 means not reached, but for the root */
    uint32_t *queue;
    uint32_t reached_count;
};

static bool is_stack(const struct search *search, uint32_t node)
{
    if (search->types->of_node[node] != NO_TYPE)
        return false;
    const struct snapshot_node *kind = &search->snapshot->nodes[search->arrivals[node].from];
    return strcmp(heapsnapshot_string(search->snapshot, kind->name), "(Stacks)") == 0;
}

static void arrive(struct search *search, uint32_t from, uint32_t edge_index)
{
    const struct snapshot_edge *edge = &search->snapshot->edges[edge_index];
    const struct arrival *before = &search->arrivals[from];
    bool is_root = before->root == from && search->types->of_node[edge->to] == NO_TYPE;
    search->arrivals[edge->to] = (struct arrival){
        .from = from,
        .edge = edge_index,
        .root = is_root ? edge->to : before->root,
        .length = before->length + 1,
        .has_guess = before->has_guess || edge->kind == EDGE_GUESS,
    };
    progress_reach(++search->reached_count);
}

/* Each of the three loads needs the one before it. GCC drops a call to a function that only prefetches. */
__attribute__((always_inline)) static inline void prefetch(const struct search *search, uint32_t head,
                                                           uint32_t tail)
{
    if (tail - head <= 3 * PREFETCH_DISTANCE)
        return;
    const struct heapsnapshot *snapshot = search->snapshot;
    const uint32_t *queue = search->queue + head;
    __builtin_prefetch(&snapshot->first_edge[queue[3 * PREFETCH_DISTANCE]]);
    __builtin_prefetch(&snapshot->edges[snapshot->first_edge[queue[2 * PREFETCH_DISTANCE]]]);
    uint32_t node = queue[PREFETCH_DISTANCE];
    __builtin_prefetch(&search->arrivals[node]);
    for (uint32_t index = snapshot->first_edge[node]; index < snapshot->first_edge[node + 1]; index++)
        __builtin_prefetch(&search->arrivals[snapshot->edges[index].to]);
}

/* Nodes that a stricter search has reached keep their paths, and are passed again for their distance's sake.
 */
static void search_breadth_first(struct search *search, enum trust trust)
{
    const struct heapsnapshot *snapshot = search->snapshot;
    search->queue[0] = 0;
    for (uint32_t head = 0, tail = 1; head < tail; head++) {
        prefetch(search, head, tail);
        uint32_t node = search->queue[head];
        bool takes_guesses =
            trust == TRUST_ALL || (trust == TRUST_GUESSES_OFF_STACKS && !is_stack(search, node));
        for (uint32_t index = snapshot->first_edge[node]; index < snapshot->first_edge[node + 1]; index++) {
            const struct snapshot_edge *edge = &snapshot->edges[index];
            if (edge->kind == EDGE_WEAK || edge->to == 0 || (edge->kind == EDGE_GUESS && !takes_guesses))
                continue;
            if (search->arrivals[edge->to].length == 0)
                arrive(search, node, index);
            if (search->arrivals[edge->to].edge == index)
                search->queue[tail++] = edge->to;
        }
    }
}

struct arrival *paths_find(const struct heapsnapshot *snapshot, const struct typing *types,
                           uint32_t reachable_count)
{
    struct search search = {
        .snapshot = snapshot,
        .types = types,
        .arrivals = allocated(snapshot->node_count, sizeof(struct arrival)),
        .queue = allocated(reachable_count, sizeof(uint32_t)),
        .reached_count = 1,
    };
    progress_enter(STAGE_PATHS, reachable_count);
    for (enum trust trust = TRUST_NO_GUESS; trust <= TRUST_ALL && search.reached_count < reachable_count;
         trust++)
        search_breadth_first(&search, trust);
    free(search.queue);
    return search.arrivals;
}
