/* Decides whether helpers take part in a cycle. Everything needs the collector lock. */
#pragma once

#include "policy/cycle.h"

/* Starts the helpers that are missing. False if there are none. */
bool team_start(void);

/* Before the pause: starts the helpers and returns true, if they are likely to pay. */
bool team_gather(size_t expected_work_bytes);

/* Once in a cycle, after working with them: enters their part in its record. */
void team_review(struct cycle *cycle);

/* Notes the work that a global cycle has found, and says how much the next one can expect. */
void team_note_global_work(size_t work_bytes);
size_t team_global_work_bytes(void);
