/* Stops the world, marks in parallel, compacts if the heap is fragmented, and leaves the gaps to those who
 * allocate. */
#include "policy/precise/excessive.h"
#include "policy/precise/steps.h"

static void collect_stopped(struct cycle *cycle)
{
    precise_step_retire_buffers();
    precise_step_trace(cycle);
    precise_step_sweep(cycle);
    precise_step_compact(cycle);
    step_resize(cycle);
    step_reopen(cycle);
}

static void collect_globally(struct cycle *cycle)
{
    step_prepare(cycle);
    cycle_pause(cycle, collect_stopped);
    precise_step_reclaim(cycle);
}

const struct policy precise_optthruput_policy = {
    .name = "optthruput", .plan = excessive_plan, .collect = collect_globally};
