/* Address ranges ordered by their start. They may overlap. All zero is an empty set. */
#pragma once

#include "os/buffer.h"
#include "os/mappings.h"

#include <stdint.h>

struct range_set {
    struct buffer nodes;
    uint32_t root;
    uint32_t used_nodes;
    uint32_t free_nodes;
};

/* A range with the same start as an earlier one extends it. False if there is no memory. */
bool range_set_add(struct range_set *set, const char *start, const char *end);

/* Removes the ranges that lie wholly inside [start, end). */
void range_set_remove_inside(struct range_set *set, const char *start, const char *end);

void range_set_clear(struct range_set *set);

/* Visits, in order, the ranges that start before `limit`. */
void range_set_visit(const struct range_set *set, const char *limit, range_visitor visit, void *context);
