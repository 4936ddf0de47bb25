/* Says who holds a JVM's class. */
#pragma once

#include "cli/census/types.h"

/* Adds a sentence to the finding, if the censuses have one to give. */
void holding_explain(const struct types *types, const char *type, struct json_object *finding);
