#include "policy/team.h"

#include "policy/collector.h"
#include "trace/helpers.h"

/* About half a millisecond of marking; waking a helper and warming its cache take a tenth of that. */
#define LEAST_SHARED_WORK_BYTES (1 * MIB)

enum {
    /* The share of new objects that is taken to survive. */
    SURVIVAL_DIVISOR = 8,
    /* Helpers that did less than this share had no processor, or the heap is one long chain. */
    USEFUL_SHARE_DIVISOR = 8,
    /* They then sit out one more cycle each time, up to this many. */
    LONGEST_REST_CYCLES = 8,
};

static struct {
    size_t work_bytes;
    unsigned rest_cycles;
    unsigned cycles_to_rest;
} team;

static bool likely_to_pay(void)
{
    if (team.cycles_to_rest) {
        team.cycles_to_rest--;
        return false;
    }
    return team.work_bytes + heap.taken_bytes / SURVIVAL_DIVISOR >= LEAST_SHARED_WORK_BYTES;
}

bool team_gather(void)
{
    if (mark_rules.single_marker || !(collector.markers || likely_to_pay()))
        return false;
    helpers_start(collector_marker_limit() - 1);
    return helpers_alive() != 0;
}

unsigned team_review(size_t leader_steps)
{
    struct helpers_work work = helpers_take_work();
    bool useful = work.steps > leader_steps / USEFUL_SHARE_DIVISOR;
    team.cycles_to_rest = useful ? 0 : team.rest_cycles;
    team.rest_cycles = useful ? 0 : (unsigned)min_size(team.rest_cycles + 1, LONGEST_REST_CYCLES);
    return work.helpers;
}

void team_expect(size_t work_bytes)
{
    team.work_bytes = work_bytes;
}
