/* Which regions a partial collection empties. docs/precise-heap.md gives the rules.
 * Everything needs the collector lock. */
#pragma once

#include "policy/cycle.h"

/* A global cycle begins, and one has swept: the next partial collection chooses new candidates. */
void collection_set_drop_candidates(void);
void collection_set_note_sweep(struct cycle *cycle);

/* Before a cycle: gives up the candidates whose gaps promotion is going to need. */
void collection_set_leave_room(void);

/* In a partial collection's pause, with every buffer retired. */

/* Those that hold objects. */
size_t collection_set_eden_regions(void);

/* Spends what the nursery leaves of the pause on the candidates. Returns the work of those that it has
 * condemned. */
size_t collection_set_condemn_old(struct cycle *cycle);

/* After the trace: sets the nursery's share of the next pause. */
void collection_set_share_pause(void);
