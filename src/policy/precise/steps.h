/* The steps that the policies for precise objects are composed of, beside those of ../steps.h. */
#pragma once

#include "options/options.h"
#include "policy/steps.h"

INTERNAL const struct policy gencon_policy, precise_optthruput_policy, precise_optavgpause_policy;

/* The options, with their defaults filled in. Fixed at start-up, but for the nursery's limits. */
INTERNAL struct options precise_options;

/* Inside the pause, in this order. */
void precise_step_retire_buffers(void);
/* Roots, closure and weak references. A scavenge empties the nursery, and a global cycle marks too. */
void precise_step_trace(struct cycle *cycle);
/* Sweeps, compacts if that is wanted, and sizes the heap. */
void precise_step_end_global(struct cycle *cycle);

/* After it. */
void precise_step_reclaim(struct cycle *cycle);

/* All of those, for a global cycle in one pause. */
void precise_collect_globally(struct cycle *cycle);

bool precise_cycle_clears_soft(const struct cycle *cycle);

/* Whether the cycle is to clear soft references and use every gap. */
static inline bool cause_is_aggressive(enum cycle_cause cause)
{
    return cause == CAUSE_AGGRESSIVE || cause == CAUSE_RELEASE || cause == CAUSE_EXCESSIVE ||
           cause == CAUSE_PERCOLATE_AGGRESSIVE;
}
