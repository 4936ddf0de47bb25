/* The first findings: which types leak, from where and through what; or that none does. */
#pragma once

#include "cli/census/sites.h"
#include "cli/census/types.h"
#include "cli/report/keepers.h"

/* Needs a census, and adds at least one finding. `keepers` may be NULL. */
void leaks_find(const struct types *types, const struct sites *sites, struct keepers *keepers,
                bool is_heap_growing, struct json_object *findings);
