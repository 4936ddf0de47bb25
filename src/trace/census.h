/* How a door counts, by class, what a global trace reaches. For the collecting thread, in the pause. */
#pragma once

#include "trace/classes.h"

#include <stdbool.h>

typedef void (*census_adder)(object_class class, size_t objects, size_t bytes);

struct census_taker {
    /* Before the roots. */
    void (*begin)(void);
    /* Before the sweep, unless the trace has been abandoned. False if the counts cannot be trusted. */
    bool (*finish)(census_adder add);
    /* In either case, after which tracing costs no more than without a census. */
    void (*end)(void);
};

INTERNAL const struct census_taker *census_taker;
