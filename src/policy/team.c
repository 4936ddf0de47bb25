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

static bool likely_to_pay(size_t expected_work_bytes)
{
    if (team.cycles_to_rest) {
        team.cycles_to_rest--;
        return false;
    }
    return expected_work_bytes >= LEAST_SHARED_WORK_BYTES;
}

bool team_start(void)
{
    /* If the program has stopped the world, a stopped thread may hold what starting one needs. */
    if (!world.stop_depth || world.cooperative)
        helpers_start((collector.markers_at_checkpoint ?: collector_marker_limit()) - 1);
    return helpers_alive() != 0;
}

bool team_gather(size_t expected_work_bytes)
{
    return !mark_rules.single_marker && (collector.fixed_team || likely_to_pay(expected_work_bytes)) &&
           team_start();
}

void team_review(struct cycle *cycle)
{
    struct helpers_work work = helpers_take_work();
    bool useful = work.steps > cycle->marker->steps / USEFUL_SHARE_DIVISOR;
    team.cycles_to_rest = useful ? 0 : team.rest_cycles;
    team.rest_cycles = useful ? 0 : (unsigned)min_size(team.rest_cycles + 1, LONGEST_REST_CYCLES);
    cycle->record.markers += work.helpers;
    cycle->record.worker_cpu_ns += work.cpu_ns;
    cycle->record.system_cpu_ns += min_size(work.system_ns, work.cpu_ns);
}

void team_note_global_work(size_t work_bytes)
{
    team.work_bytes = work_bytes;
}

size_t team_global_work_bytes(void)
{
    return team.work_bytes + LOAD_RELAXED(heap.taken_bytes) / SURVIVAL_DIVISOR;
}
