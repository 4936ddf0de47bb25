/* The records of a census. */
#pragma once

#include <lucidgc/census.h>
#include <lucidgc/hooks.h>

/* The most bytes first. */
struct census_record {
    lgc_census totals;
    const lgc_census_entry *entries;
    size_t count;
};

struct alert_record {
    uint64_t census_id;
    lgc_alert kind;
    const lgc_census_entry *entry;
    size_t heap_bytes;
};

struct references_record {
    uint64_t census_id;
    const lgc_type_reference *entries;
    size_t count;
};
