/* One census of a snapshot. */
#pragma once

#include "jvm/walk/snapshot.h"

struct count_orders {
    bool wants_references;
    bool wants_holders;
};

struct count_result {
    struct tally *tally; /* NULL after a failure */
    const char *failure;
    bool is_misread; /* as in reader.h */
};

struct count_result count_snapshot(const struct snapshot *snapshot, struct count_orders orders);
