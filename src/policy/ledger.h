/* The running account of cycles that management reads. Guarded by the collector lock. */
#pragma once

#include "events/events.h"
#include "os/compiler.h"

struct collector_account {
    uint64_t cycles;
    uint64_t total_pause_ns;
    struct cycle_record last;
};

struct ledger {
    const struct cycle_record *current; /* NULL outside a cycle */
    struct collector_account local;
    struct collector_account global;
    /* Its counts of continuations are written atomically, without the lock. */
    lgc_statistics statistics;
};

INTERNAL struct ledger ledger;

/* The moments of a cycle, in order: it begins, the world has stopped, the threads have given up their
 * unused memory, the heap is as the cycle leaves it, the record is complete, and the listeners have heard of
 * that. */
void ledger_open(struct cycle_record *cycle);
void ledger_note_stop(struct cycle_record *cycle);
void ledger_note_collecting(struct cycle_record *cycle);
void ledger_note_collected(struct cycle_record *cycle);
void ledger_enter(const struct cycle_record *cycle);
void ledger_close(void);
