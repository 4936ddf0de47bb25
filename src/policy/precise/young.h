/* The nursery's size and tenure threshold, and when a scavenge will not do. docs/architecture.md gives the
 * rules and their reasons. Everything needs the collector lock. */
#pragma once

#include "options/options.h"
#include "policy/cycle.h"

/* A policy may change them. */
struct young_rules {
    unsigned old_percent; /* of the pause target, which the nursery must leave for other work */
    bool is_frugal;       /* it would rather be small than be emptied less often */
    bool is_hurried;      /* free memory waits for other work of local cycles, so they are to come sooner */
};

INTERNAL struct young_rules young_rules;

/* Sets the nursery's limits from the options and the heap's maximum, now or after that has changed. */
void young_set_limits(void);

/* Makes the first nursery. */
void young_init(const struct options *chosen);

/* Whether a cycle may give eden room. Not if the heap was too full for any the last time. */
bool young_can_be_renewed(void);

size_t young_expected_work_bytes(void);

/* What the nursery holds, what its next promotion is likely to be, and the room that there is for that. */
size_t young_occupied_bytes(void);
size_t young_promotion_bytes(void);
size_t young_tenured_room_bytes(void);

/* Whether the heap's maximum leaves too little room for the next scavenge, or for a useful nursery. */
bool young_lacks_tenured_room(void);

/* Whether promotion has used up what the tenured space may take between global cycles.
 * A program that has asked for a scavenge gets one for longer. */
bool young_has_spent_budget(bool is_requested);

/* Whether as much has been allocated since the last global cycle as another would have to trace. */
bool young_has_earned_global(void);

/* With the world stopped: before a scavenge, and after each kind of cycle, where they refill the nursery. */
void young_note_allocation(void);
void young_adapt_to_scavenge(const struct cycle *cycle);
void young_adapt_to_global(const struct cycle *cycle);

/* The tenured space has gained room since the last scavenge. */
void young_note_room(void);

/* What has been tenured, and what is likely to be of eden's objects so far. It needs no lock. */
size_t young_spent_bytes(void);

/* What the nursery and its next promotion need of the heap. */
size_t young_reserve_bytes(void);
