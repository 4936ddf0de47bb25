/* A value over time, in bounded memory, that never loses its highest sample, or else its lowest. */
#pragma once

#include "cli/json.h"

enum {
    /* One for each pixel of a wide chart. */
    EXTREMES_PERIODS = 1024,
};

struct extreme {
    int64_t time_ns;
    int64_t value;
    const char *label; /* may be NULL */
};

/* Empty when all but `keeps_lowest` is zero. */
struct extremes {
    bool keeps_lowest;
    bool is_thinned;
    size_t count;
    struct extreme samples[2 * EXTREMES_PERIODS];
};

/* In any order. A negative value is left out. */
void extremes_add(struct extremes *extremes, struct extreme sample);
/* An array of [time, value] or [time, value, label], in order of time. */
struct json_object *extremes_json(struct extremes *extremes);
