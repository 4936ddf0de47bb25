/* The references between types, from the last census that counted them. */
#pragma once

#include "cli/json.h"
#include "cli/reading/recording.h"

struct reference {
    const char *from, *to;
    int64_t count;
};

struct reference_batch {
    int64_t gc_id, time_ns;
    bool is_estimate;
    size_t count, capacity;
    struct reference *all;
};

/* All zero when empty. */
struct references {
    struct reference_batch last; /* the most first */
    struct reference_batch pending;
    bool may_be_cut_off;
};

/* Takes a lucidgc.TypeReference. */
void references_add(struct references *references, const struct jfr_event *event,
                    const struct recorded_run *run, bool is_estimate);
void references_finish(struct references *references);
void references_clear(struct references *references);

struct json_object *reference_json(const struct reference *reference);
