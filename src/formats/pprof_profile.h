/* A heap profile as pprof's profile.proto describes it. Its fields may come in any order, so the tables of
 * names are kept, and grow, while the samples are made anew: each address is looked up once. */
#pragma once

#include "events/sites.h"
#include "formats/pprof_dictionary.h"

/* All zero is empty. */
struct pprof_profile {
    struct bytes tables, samples;
    struct bytes name; /* of stripped code */
    struct pprof_dictionary texts, functions, mappings, locations;
    size_t tables_bytes; /* the rest of `tables` is a copy of the samples */
};

/* The comment comes first in the file. */
void pprof_profile_begin(struct pprof_profile *profile, const char *comment);
void pprof_profile_add(struct pprof_profile *profile, const struct site *site);

struct pprof_period {
    uint64_t start_since_epoch_ns, duration_ns;
    size_t interval_bytes;
};

/* The whole file, valid until the next beginning; or NULL if memory has run out. */
const struct bytes *pprof_profile_end(struct pprof_profile *profile, struct pprof_period period);
void pprof_profile_free(struct pprof_profile *profile);
