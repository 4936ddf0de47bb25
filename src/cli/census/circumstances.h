/* How the HotSpot agent came to take a census, and what it could not count exactly. */
#pragma once

#include "cli/json.h"
#include "cli/reading/recording.h"

/* All zero for a census that is not the agent's. Otherwise what is unknown is NULL or JFR_ABSENT. */
struct circumstances {
    bool are_known;
    const char *trigger, *cause, *method;
    bool leaves_out_eden, is_in_pause, has_estimated_references;
    int64_t collection_ns, added_pause_ns, counting_ns;
    int64_t heap_used_bytes, heap_total_bytes, heap_maximum_bytes;
    int64_t metaspace_used_bytes, metaspace_total_bytes;
    int64_t discarded_count; /* in the run, before the next whole census */
};

/* Takes a lucidgc.JvmCensus. */
struct circumstances circumstances_of(const struct jfr_event *event);

/* Calls `say` with each sentence, which may hold a file's text. */
void circumstances_tell(const struct circumstances *circumstances,
                        void (*say)(void *context, const char *sentence), void *context);
/* Adds members to a census's object, if they are known. */
void circumstances_add_json(const struct circumstances *circumstances, struct json_object *census);
