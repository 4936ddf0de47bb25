/* The types of a dump's objects, and which of them a user means. */
#pragma once

#include "formats/reading/heapsnapshot.h"

/* The type of a synthetic node, which is a root or a group of roots and no object. */
#define NO_TYPE UINT32_MAX

struct type {
    char *name; /* fit to be shown, and unique */
    uint32_t index;
    uint64_t bytes;
    bool is_wanted;
};

struct typing {
    uint32_t *of_node;
    struct type **all;
    uint32_t count;
    void *by_name;
};

/* All are wanted at first. */
struct typing typing_gather(const struct heapsnapshot *snapshot);
void typing_free(struct typing *types);

/* Wants the type of exactly this name, else of this name in any case, else all whose names contain it.
 * If there is none, returns a message with suggestions for the caller to free; else NULL. */
char *typing_want(struct typing *types, const char *name);

static inline bool typing_is_wanted(const struct typing *types, uint32_t node)
{
    return types->of_node[node] != NO_TYPE && types->all[types->of_node[node]]->is_wanted;
}
