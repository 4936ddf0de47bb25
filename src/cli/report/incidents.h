/* The finding about a JVM's incident: what happened, and what the censuses show of its cause. */
#pragma once

#include "cli/census/sites.h"
#include "cli/census/types.h"
#include "cli/reading/figures.h"

/* Adds it if the last run had an incident. Returns the type that it blames for a full heap, or NULL. */
const struct type *incidents_explain(const struct figures *figures, const struct types *types,
                                     const struct sites *sites, struct json_object *findings);
