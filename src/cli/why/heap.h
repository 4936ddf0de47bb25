/* A dump, with all that is known of each of its nodes. */
#pragma once

#include "cli/why/dominators.h"
#include "cli/why/paths.h"
#include "cli/why/typing.h"

struct heap {
    struct heapsnapshot snapshot;
    struct typing types;
    struct dominators dominators;
    struct arrival *arrivals;
};
