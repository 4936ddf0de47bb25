/* Objects are born in a nursery. A scavenge copies the few that survive, and promotes those that keep
 * surviving. When promotion fills the tenured space, that is collected as under optavgpause, while scavenges
 * go on; or in one pause, if it is small. */
#include "policy/precise/concurrent.h"
#include "policy/precise/local.h"
#include "policy/precise/steps.h"

static void scavenge_stopped(struct cycle *cycle)
{
    precise_step_retire_buffers();
    local_step_evacuate(cycle, 0);
    local_step_renew(cycle);
}

static void scavenge(struct cycle *cycle)
{
    local_collect(cycle, scavenge_stopped);
}

const struct policy gencon_policy = {.name = "gencon",
                                     .local_type = CYCLE_SCAVENGE,
                                     .plan = local_plan,
                                     .collect = precise_collect_globally,
                                     .scavenge = scavenge,
                                     .overlap = &concurrent_steps};
