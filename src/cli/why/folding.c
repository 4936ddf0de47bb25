#include "cli/why/folding.h"

#include "cli/command.h"
#include "cli/why/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A longer pattern would not fit a line. */
    LONGEST_PERIOD = 6,
    /* Two of a kind are as short unfolded, and keep the names of their references. */
    FEWEST_REPEATS = 3,
    /* The ends of a path tell most, so what does not fit is left out of its middle. */
    GAP_STEP = RETAINER_MOST_STEPS / 2,
};

/* Part of a path: its first `period` types over and over, or, with a period of 0, anything. */
struct run {
    uint32_t start, length, period;
};

struct path {
    const struct heap *heap;
    uint32_t *nodes, *types;
    uint32_t length;
};

static struct path trace(const struct heap *heap, uint32_t node)
{
    const struct arrival *arrivals = heap->arrivals;
    uint32_t length = arrivals[node].length - arrivals[arrivals[node].root].length;
    struct path path = {heap, allocated(length + 1, sizeof(uint32_t)),
                        allocated(length + 1, sizeof(uint32_t)), length};
    for (uint32_t index = length; index-- > 0; node = arrivals[node].from) {
        path.nodes[index] = node;
        path.types[index] = heap->types.of_node[node];
    }
    return path;
}

static struct run longest_run(const struct path *path, uint32_t start)
{
    struct run best = {start, 1, 1};
    for (uint32_t period = 1; period <= LONGEST_PERIOD; period++) {
        uint32_t end = start + period;
        while (end < path->length && path->types[end] == path->types[end - period] &&
               path->types[end] != NO_TYPE)
            end++;
        uint32_t repeats = (end - start) / period;
        if (repeats >= FEWEST_REPEATS && repeats * period > best.length)
            best = (struct run){start, repeats * period, period};
    }
    return best;
}

static char *name_at(const struct path *path, uint32_t index)
{
    const struct heapsnapshot *snapshot = &path->heap->snapshot;
    if (path->types[index] == NO_TYPE)
        return text_shown(heapsnapshot_string(snapshot, snapshot->nodes[path->nodes[index]].name));
    return formatted("%s", path->heap->types.all[path->types[index]]->name);
}

static char *run_text(const struct path *path, struct run run)
{
    if (run.period == 0)
        return formatted("... %s more objects", text_grouped(run.length).text);
    char *pattern = name_at(path, run.start);
    if (run.length == 1)
        return pattern;
    for (uint32_t index = 1; index < run.period; index++) {
        char *name = name_at(path, run.start + index), *longer = formatted("%s -> %s", pattern, name);
        free(name);
        free(pattern);
        pattern = longer;
    }
    char *text = formatted(run.period > 1 ? "(%s) x %s" : "%s x %s", pattern,
                           text_grouped(run.length / run.period).text);
    free(pattern);
    return text;
}

static const struct snapshot_edge *edge_to(const struct path *path, uint32_t index)
{
    return &path->heap->snapshot.edges[path->heap->arrivals[path->nodes[index]].edge];
}

static char *edge_text(const struct heapsnapshot *snapshot, const struct snapshot_edge *edge)
{
    if (edge->kind == EDGE_INDEXED)
        return formatted("[%" PRIu32 "]", edge->name);
    return text_shown(heapsnapshot_string(snapshot, edge->name) + (edge->kind == EDGE_GUESS));
}

static struct path_step describe(const struct path *path, struct run run)
{
    struct path_step step = {
        .text = run_text(path, run),
        .edge = edge_text(&path->heap->snapshot, edge_to(path, run.start)),
        .objects = run.length,
    };
    for (uint32_t index = run.start; index < run.start + run.length && !step.is_guess; index++)
        step.is_guess = edge_to(path, index)->kind == EDGE_GUESS;
    return step;
}

size_t folding_describe_path(const struct heap *heap, uint32_t node,
                             struct path_step steps[RETAINER_MOST_STEPS])
{
    struct path path = trace(heap, node);
    struct run runs[RETAINER_MOST_STEPS];
    size_t count = 0;
    for (uint32_t start = 0; start < path.length; start += runs[count++].length) {
        if (count == RETAINER_MOST_STEPS) {
            runs[GAP_STEP].length += runs[GAP_STEP + 1].length;
            runs[GAP_STEP].period = 0;
            count--;
            memmove(&runs[GAP_STEP + 1], &runs[GAP_STEP + 2], (count - GAP_STEP - 1) * sizeof *runs);
        }
        runs[count] = longest_run(&path, start);
    }
    for (size_t index = 0; index < count; index++)
        steps[index] = describe(&path, runs[index]);
    free(path.nodes);
    free(path.types);
    return count;
}
