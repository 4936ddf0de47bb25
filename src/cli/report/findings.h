/* The report's findings, as JSON. A sentence is an array of texts, of which every second is a name from the
 * program, so that the page can set names apart without looking inside any text. */
#pragma once

#include "cli/json.h"

/* Stands around a name in a sentence's format. A name's own control characters never reach that far. */
#define NAME(format) "\037" format "\037"

/* `kind` is "incident", "leak", "healthy", "advice" or "note". Returns the new finding. */
struct json_object *findings_add(struct json_object *findings, const char *kind);
void finding_say(struct json_object *finding, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A name as a sentence may hold it. The result lasts until the end of the expression that asked for it. */
struct spoken_name {
    char text[240];
};
struct spoken_name spoken(const char *name);

/* Writes each sentence of the finding to standard error. */
void finding_print(struct json_object *finding);
