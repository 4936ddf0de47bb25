/* What the formats are told of the collector that they write about. */
#pragma once

#include <lucidgc/config.h>

enum {
    MOST_DESCRIBED_POOLS = 4
};

struct description {
    lgc_config config;
    const char *door;
    const char *program; /* NULL for the name that the process was started by */
    bool has_regions;    /* as balanced does */
    const char *heap_base;
    size_t pool_count;
    struct {
        const char *name;
        unsigned parts;
    } pools[MOST_DESCRIBED_POOLS];
};
