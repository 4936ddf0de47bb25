#include "heap/large_area.h"

#include "heap/blocks.h"

#include <string.h>

/* A search that has failed this often is cheaper in the pool's bitmap. */
enum {
    MOST_RUNS_TRIED = 16
};

struct large_area large_area;

/* A free run's first span entry has no cell size, its length as the frontier, and the next run. */

/* Takes blocks off the end of the run that `link` leads to. */
static size_t shorten_run(uint32_t *link, size_t count)
{
    struct span *run = &space.spans[*link];
    run->frontier -= (uint32_t)count;
    large_area.free_blocks -= count;
    if (!run->frontier) {
        *link = run->next_block;
        large_area.run_count--;
    }
    return span_block(run) + run->frontier;
}

static size_t take_from_runs(size_t count)
{
    uint32_t *link = &large_area.first_run;
    for (int tries = 0; *link && tries < MOST_RUNS_TRIED; tries++, link = &space.spans[*link].next_block)
        if (space.spans[*link].frontier >= count)
            return shorten_run(link, count);
    return 0;
}

size_t large_area_take(size_t count, size_t alignment, bool *zeroed)
{
    *zeroed = false;
    size_t first = alignment == 1 ? take_from_runs(count) : 0;
    if (!first)
        first = blocks_take(count, alignment, zeroed);
    large_area.used_blocks += first ? count : 0;
    return first;
}

void large_area_give(size_t first, size_t count)
{
    large_area.used_blocks -= count;
    if (!large_area.keeps_free_blocks) {
        blocks_give(first, count);
        return;
    }
    memset(&space.spans[first], 0, count * sizeof(struct span));
    blocks_soil(first, count);
    large_area.free_blocks += count;
    struct span *latest = &space.spans[large_area.first_run];
    if (large_area.first_run && large_area.first_run + latest->frontier == first) {
        latest->frontier += (uint32_t)count;
        return;
    }
    space.spans[first] = (struct span){.frontier = (uint32_t)count, .next_block = large_area.first_run};
    large_area.first_run = (uint32_t)first;
    large_area.run_count++;
}

void large_area_surrender(size_t count)
{
    while (count && large_area.first_run) {
        size_t part = min_size(count, space.spans[large_area.first_run].frontier);
        blocks_give(shorten_run(&large_area.first_run, part), part);
        count -= part;
    }
}
