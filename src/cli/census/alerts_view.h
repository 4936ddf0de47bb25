/* Census alerts, as text or JSON. */
#pragma once

#include "cli/census/alerts.h"
#include "cli/json.h"

/* What happened, to follow the name of its type if it has one. The caller frees it. */
char *alert_words(const struct alert *alert);

/* A paragraph, or nothing if there are none. */
void alerts_print(const struct alerts *alerts);
struct json_object *alerts_json(const struct alerts *alerts);
