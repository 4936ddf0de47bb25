/* The paths from a JVM's classes up to what keeps them alive, from the last census that traced them. */
#pragma once

#include "cli/json.h"
#include "cli/reading/recording.h"

enum {
    /* More than anyone reads, of either. */
    HOLDERS_MOST_STEPS = 24,
    HOLDERS_MOST_PATHS = 64,
};

/* How a holder refers to the step before. The last two end a path. */
enum holding {
    HOLDING_FIELD,
    HOLDING_ELEMENT,
    HOLDING_CHAIN, /* the step before is a linked structure, which this heads */
    HOLDING_STATIC,
    HOLDING_ROOT, /* no object does */
};

struct holder {
    const char *name; /* NULL for a root */
    enum holding holding;
    double share; /* of the samples, from 0 to 1 */
};

struct holder_path {
    const char *type; /* a label */
    size_t count;
    struct holder steps[HOLDERS_MOST_STEPS]; /* the direct holder first */
};

/* All zero when empty. */
struct holders {
    int64_t gc_id, time_ns;
    bool is_path_open; /* the last one, for further steps */
    size_t count;
    struct holder_path paths[HOLDERS_MOST_PATHS];
};

/* Takes a lucidgc.Holder. */
void holders_add(struct holders *holders, const struct jfr_event *event, const struct recorded_run *run);
/* NULL if there is none. */
const struct holder_path *holders_of(const struct holders *holders, const char *type);

/* "byte[] in shop.Order, held by java.lang.Object[] in java.util.ArrayList, in a static field of shop.Main",
 * for the caller to free. `write_name` writes each name. */
char *holder_path_words(const struct holder_path *path, void (*write_name)(FILE *out, const char *name));
struct json_object *holder_path_json(const struct holder_path *path);
