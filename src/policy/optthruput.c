/* Stops the world, marks in parallel, and leaves sweeping to those who allocate. */
#include "policy/steps.h"

static void collect_stopped(struct cycle *cycle)
{
    step_mark_roots(cycle);
    if (!step_mark_heap(cycle))
        return;
    step_process_weak(cycle);
    step_begin_sweep(cycle);
}

static void collect_globally(struct cycle *cycle)
{
    step_prepare(cycle);
    cycle_pause(cycle, collect_stopped);
    if (!cycle->record.abandoned)
        step_reclaim(cycle);
}

const struct policy optthruput_policy = {.name = "optthruput", .collect = collect_globally};
