/* A global cycle that marks from dirty cards and sweeps while the program runs. optavgpause is that alone;
 * under gencon and balanced, local cycles go on inside it. */
#pragma once

#include "policy/overlap.h"

INTERNAL const struct overlap_steps concurrent_steps;

/* A policy may change them at start-up. */
struct concurrent_rules {
    size_t least_work_bytes; /* a smaller heap is collected in one pause; SIZE_MAX for any */
    bool compacts;           /* so a fragmented heap is too */
    uint64_t increment_ns;   /* if not 0, the program pays its share of marking in pauses of at most this */
    /* Each may be NULL. They run in the first pause and the last. */
    void (*before_marking)(void);
    void (*after_sweeping)(struct cycle *cycle);
};

INTERNAL struct concurrent_rules concurrent_rules;

/* At start-up, once the nursery is there. */
void concurrent_init(void);

/* After a global cycle in one pause. */
void concurrent_note_whole_cycle(void);

/* Whether the next global cycle could be concurrent, if the heap were large enough. */
bool concurrent_is_allowed(void);

/* The steps after marking, which metronome shares. The first two are for pauses. */
void concurrent_begin_sweep(struct cycle *cycle);
void concurrent_end_sweep(struct cycle *cycle);
void concurrent_close(struct cycle *cycle);
bool concurrent_make_room(struct cycle *cycle);
void concurrent_halt_sweep(struct cycle *cycle, const char *reason);
