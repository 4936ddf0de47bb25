/* Remembers what was made of a constant, since millions of events refer to the same few classes and stacks.
 */
#pragma once

#include "cli/reading/recording.h"

enum {
    /* A prime, since constants of one size lie at equal distances. */
    MEMO_PLACES = 16381,
};

/* All zero when empty. */
struct memo {
    struct memo_place {
        uint64_t chunk_serial;
        uint64_t position;
        const void *result;
    } places[MEMO_PLACES];
};

/* Where the result for this value belongs. It holds NULL unless that is known. */
static inline const void **memo_place(struct memo *memo, struct jfr_value value,
                                      const struct recorded_run *run)
{
    uint64_t position = jfr_position(value);
    struct memo_place *place = &memo->places[position % MEMO_PLACES];
    if (place->position != position || place->chunk_serial != run->chunk_serial)
        *place = (struct memo_place){run->chunk_serial, position, NULL};
    return &place->result;
}
