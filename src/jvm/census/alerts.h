/* Alerts, and the command that the user has given for them. Each is raised once, and again only after it has
 * ceased to hold. The functions need the agent's lock. */
#pragma once

#include "jvm/agent.h"
#include "jvm/census/census.h"

INTERNAL const struct duty alerts_duty;

void alerts_review_census(const struct census *census);
void alerts_review_heap(uint64_t id, uint64_t live_bytes);
void alerts_review_metaspace(uint64_t id, uint64_t used_bytes);
