/* When a concurrent cycle starts, and how much of its work the program owes. docs/policies.md gives the rule.
 * Everything needs the collector lock, unless it says otherwise. */
#pragma once

#include "events/events.h"

/* Set at start-up. */
struct kickoff_rules {
    /* How much is tenured or about to be, since the last cycle's marking ended. It runs without the lock.
     * NULL means heap.taken_bytes. */
    size_t (*spent_bytes)(void);
    /* What the policy needs beside the tenured objects, under any limit. May be NULL. */
    size_t (*reserve_bytes)(void);
    /* With less work than this, a cycle is left to one pause. */
    size_t least_work_bytes;
    /* The share of the time in which marking can go on; 0 is all. */
    unsigned marking_percent;
};

/* What a program allocates for each byte that is marked in a quarter of the time, at 1 GB a second. */
#define FLOATING_BYTES_PER_WORK 4

INTERNAL struct kickoff_rules kickoff_rules;

/* At start-up and after every global cycle. It sets overlap.attention_bytes. */
void kickoff_plan(void);

/* A request has found no room, so the gaps that are left are no room to count on. */
void kickoff_note_full_heap(void);

/* Whether the next global cycle is to be concurrent. */
bool kickoff_is_planned(void);

/* Whether it is time, if so much more were allocated now. If not, it moves overlap.attention_bytes on. */
bool kickoff_is_due(size_t request_bytes);

/* Sets the pace of marking. */
struct concurrent_record kickoff_begin(void);

/* Marking has ended, and heap.taken_bytes counts from zero. Sets the pace for so much work of sweeping. */
void kickoff_begin_sweep(size_t work_bytes);

/* These three need no lock. */

/* For any thread: so much work has been done, in so much time. */
void kickoff_note_work(size_t bytes, uint64_t ns);

/* How far the work is behind what has been allocated. */
size_t kickoff_debt_bytes(void);

/* Whether the program has allocated all that it should have by the end of this work. */
bool kickoff_is_overdue(void);
