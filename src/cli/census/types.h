/* What the censuses in a recording say about each type. Only whole censuses count, and of several runs the
 * last that has one.
 *
 *     struct types *types = types_listen(recording);
 *     recording_read(recording);
 *     const struct type **ranked = types_ranked(types, ORDER_GROWTH);
 *
 * Names are labels (labels.h), so they outlive all of this. */
#pragma once

#include "cli/census/alerts.h"
#include "cli/census/definitions.h"
#include "cli/census/holders.h"
#include "cli/census/references.h"
#include "cli/census/trend.h"

struct type {
    const char *name;
    const char *loader; /* NULL unless types are by loader */
    const char *key;    /* a label that stands for both */
    size_t index;       /* for census_amount */
    struct amount first, last;
    struct trend growth;
};

/* A census to keep whole, whatever the history drops. */
struct wanted_census {
    int64_t gc_id; /* JFR_ABSENT for none */
    bool is_found;
    struct census census;
    struct definitions definitions;
};

/* Complete once the recording has been read. */
struct types {
    struct recorded_run run;
    enum runtime runtime;  /* of the file's last run, with or without a census */
    bool are_by_loader;    /* the caller may set it before reading */
    uint64_t census_count; /* 0 if the file has none */
    struct history history;
    size_t count;
    struct type *all; /* by index; also those that have died out */
    struct definitions first_definitions, last_definitions;
    struct holders holders;
    struct alerts alerts;
    struct references references;
    struct wanted_census wanted[2]; /* the caller may set their IDs before reading */
    struct types_reading *reading;
};

enum type_order {
    ORDER_SIZE,
    ORDER_COUNT,
    ORDER_GROWTH,
};

struct types *types_listen(struct recording *recording);
void types_free(struct types *types);

/* Both need a census. */
const struct census *types_first(const struct types *types);
const struct census *types_last(const struct types *types);

/* Empty for any census but the first, the last and the wanted ones. */
const struct definitions *types_definitions(const struct types *types, const struct census *census);

/* Replaces all censuses but the last with the last of an earlier recording of the same process. */
void types_start_from(struct types *types, const struct types *earlier);

/* The types that the last census has, or that grew, the most first and then NULL. The caller frees the list.
 */
const struct type **types_ranked(const struct types *types, enum type_order order);
