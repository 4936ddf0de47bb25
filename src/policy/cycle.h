/* One collection, and the events that frame its pauses and phases. */
#pragma once

#include "heap/sweep.h"
#include "policy/collector.h"

struct cycle {
    struct cycle_record record;
    struct cycle_order order;
    struct marker *marker;
    bool parallel;
    bool is_superseded; /* a concurrent one, by a cycle in one pause; so it may drop its marks and be
                           abandoned */
    struct survivors survivors;
    size_t unjudged_bytes;  /* among the survivors for being new */
    size_t lingering_bytes; /* dead, but among the survivors until finalized or disposed of */
    size_t kept_bytes;      /* of young objects that a scavenge has had to leave where they are */
    uint64_t phase_start_ns[PHASE_COUNT];
    uint64_t start_cpu_ns;
    uint64_t start_system_ns;
};

void cycle_begin(struct cycle *cycle, bool is_concurrent);
void cycle_end(struct cycle *cycle);

/* Between those two, a thread may leave a concurrent cycle and any may take it up again. */
void cycle_leave(struct cycle *cycle);
void cycle_take_up(struct cycle *cycle);

void cycle_begin_phase(struct cycle *cycle, enum phase phase);
void cycle_end_phase(struct cycle *cycle, enum phase phase);

/* Runs `steps` with every other thread stopped. */
void cycle_pause(struct cycle *cycle, void (*steps)(struct cycle *cycle));

/* The same for a concurrent cycle. `steps` may change an increment into the final one. */
void cycle_pause_as(struct cycle *cycle, enum pause_kind kind, void (*steps)(struct cycle *cycle));
