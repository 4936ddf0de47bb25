/* The last two censuses: ranking them, comparing them, and recording them. */
#pragma once

#include "formats/jfr_events.h"
#include "jvm/census/tally.h"

/* These take the agent's lock. */

/* Takes the tally over. False if it had to be discarded. */
bool census_publish(struct tally *tally);
void census_discard(uint64_t id, const char *reason);

/* Begins a path for the largest classes and for the one that has grown most. */
void census_choose_suspects(struct tally *tally);

/* These need no lock. Both are 0 before the first. */
uint64_t census_last_id(void);
uint64_t census_last_ns(void);

/* These need the lock, and their results are valid while it is held. */

struct census {
    struct tally *tally; /* NULL before the first */
    struct census_record record;
    struct references_record references; /* the most first */
    uint64_t discarded;                  /* until then */
};

const struct census *census_last(void);

/* Of the one before the last, if there is one. */
uint64_t census_earliest_ns(void);
void census_add_last_two(struct jfr_writer *writer);
