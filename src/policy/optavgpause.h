/* Concurrent marking for a program without a write barrier. docs/dirty-pages.md describes it. */
#pragma once

#include "policy/overlap.h"

INTERNAL const struct policy optavgpause_policy;
INTERNAL const struct overlap_steps optavgpause_steps;

/* Once it has become the collector's policy. Needs the collector lock. */
void optavgpause_start(void);

/* For another policy with these steps: starts a cycle, while none is open. Needs the collector lock. */
void optavgpause_begin(struct cycle_order order);

enum cycle_urge {
    URGE_IF_DUE,
    URGE_ALWAYS,
};

/* For an attached thread with time to spare, while collector.paces_cycles: starts a cycle unless one is open,
 * and works on it for about a millisecond. Runs no finalizers. Returns whether there is more to do. */
bool optavgpause_hasten(enum cycle_urge urge);
