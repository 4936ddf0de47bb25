/* Numbers the distinct keys that it is shown, from one. */
#pragma once

#include "formats/bytes.h"

/* All zero is empty. Memory has run out if `keys` has failed. */
struct pprof_dictionary {
    struct bytes keys;
    struct pprof_slot *slots;
    size_t slot_count;
    uint32_t count;
};

struct pprof_entry {
    uint32_t number;
    bool is_new;
};

struct pprof_entry pprof_dictionary_enter(struct pprof_dictionary *dictionary, const void *key,
                                          size_t key_bytes);
void pprof_dictionary_free(struct pprof_dictionary *dictionary);
