/* The steps of a local cycle, which gencon's scavenges and balanced's partial collections share. */
#pragma once

#include "policy/cycle.h"

/* A policy's `plan`: makes a global cycle of a local one that will not do. */
void local_plan(struct cycle_order *order);

/* Inside the pause, after the buffers have been retired and any tenured spans condemned. It empties those,
 * which are so much work, and the nursery. */
void local_step_evacuate(struct cycle *cycle, size_t old_work_bytes);

/* Then it sizes the nursery. */
void local_step_renew(struct cycle *cycle);

/* The whole cycle, with these steps in its pause. */
void local_collect(struct cycle *cycle, void (*steps)(struct cycle *cycle));
