/* Decides whether helpers take part in a cycle. Everything needs the collector lock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Before the pause: starts the helpers and returns true, if they are likely to pay. */
bool team_gather(void);

/* After marking with them. Returns how many took part. */
unsigned team_review(size_t leader_steps);

/* Notes the work that a cycle has found. */
void team_expect(size_t work_bytes);
