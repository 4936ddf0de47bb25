/* What a dump adds to the report: the largest retainers, and what keeps a type alive. */
#pragma once

#include "cli/json.h"

/* NULL if the dump cannot be read. `*error` is then a message for the caller to free. */
struct keepers *keepers_read(const char *dump_path, char **error);
void keepers_free(struct keepers *keepers);

struct json_object *keepers_json(const struct keepers *keepers);

/* Adds a sentence to the finding, if the dump has one to give. `bytes` is the type's size in the last census.
 * Reads the dump again for the first type that the largest retainers do not account for. */
void keepers_explain(struct keepers *keepers, const char *type, int64_t bytes, struct json_object *finding);
