/* Adds up allocation sites that have something in common. */
#pragma once

#include "cli/census/sites.h"

enum grouping {
    GROUP_BY_LINE,   /* that allocated, seen through wrappers */
    GROUP_BY_CALLER, /* of that line's function */
    GROUP_BY_TYPE,
};

struct member {
    const struct allocation_site *site;
    size_t frame_index; /* of the line that allocated */
};

struct group {
    struct amount live;
    int64_t allocated_bytes;
    size_t count;
    struct member *members; /* the heaviest first */
};

/* The most live bytes first, and then one whose count is 0. The caller frees it, and the members with it. */
struct group *groups_of_sites(const struct sites *sites, bool by_count);
struct group *groups_within(const struct group *group, enum grouping grouping);
