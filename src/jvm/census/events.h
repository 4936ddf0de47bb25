/* A JVM's census as JFR events: the collector's, and what the agent adds to them. */
#pragma once

#include "jvm/census/census.h"

void census_events_add(struct jfr_writer *writer, const struct census *census, bool with_references);
void census_events_add_discarded(struct jfr_writer *writer, uint64_t id, const char *reason, uint64_t total);
