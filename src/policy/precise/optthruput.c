/* Stops the world, marks in parallel, compacts if the heap is fragmented, and leaves the gaps to those who
 * allocate. */
#include "policy/precise/excessive.h"
#include "policy/precise/steps.h"

const struct policy precise_optthruput_policy = {
    .name = "optthruput", .plan = excessive_plan, .collect = precise_collect_globally};
