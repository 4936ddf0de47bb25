/* The first findings: which types leak, from where and through what; or that none does. */
#pragma once

#include "cli/census/sites.h"
#include "cli/census/types.h"
#include "cli/report/keepers.h"

/* Needs a census, and adds at least one finding. `keepers` may be NULL. `blamed` is a type that an earlier
 * finding has named, or NULL. */
void leaks_find(const struct types *types, const struct sites *sites, struct keepers *keepers,
                bool is_heap_growing, const struct type *blamed, struct json_object *findings);

/* Adds a sentence to the finding, if the samples have one to give. */
void leaks_name_allocator(const struct sites *sites, const char *type, struct json_object *finding);
