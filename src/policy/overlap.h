/* A global cycle that stays open while the program runs. Threads that allocate take it forward: they run all
 * its pauses and hooks, so a program that neither allocates nor polls is never asked to stop.
 * Everything needs the collector lock, unless it says otherwise. */
#pragma once

#include "heap/heap.h"
#include "policy/collector.h"
#include "policy/cycle.h"
#include "trace/background.h"

enum {
    /* A thread attends to the cycle whenever it has allocated this much. */
    ATTENTION_STEP_BYTES = 32 * KIB
};

/* All but the first run under collector_enter. */
struct overlap_steps {
    /* Whether the open cycle wants something of a thread that allocates. It runs without the lock. */
    bool (*is_due)(void);
    /* Calls overlap_begin and runs the first pause, unless the policy would rather collect in one pause. */
    void (*start)(struct cycle_order order);
    /* Does the thread's share. Under stress it does a little even if nothing is due. It may call overlap_end.
     */
    void (*advance)(struct cycle *cycle, bool is_stress);
    /* Frees some memory without a pause. False if it has none left to free. May be NULL. */
    bool (*make_room)(struct cycle *cycle);
    /* Calls overlap_note_halt, finishes the cycle in one pause, and calls overlap_end. */
    void (*finish)(struct cycle *cycle, const char *reason);
};

struct overlap {
    struct cycle *cycle; /* NULL unless one is open */
    /* Until heap.taken_bytes gets here, no thread need attend. Read without the lock. */
    size_t attention_bytes;
};

INTERNAL struct overlap overlap;

/* These two need no lock. The second is a safepoint for an attached thread that is running. */
static inline bool overlap_wants_attention(void)
{
    return __atomic_load_n(&heap.taken_bytes, __ATOMIC_RELAXED) >=
           __atomic_load_n(&overlap.attention_bytes, __ATOMIC_RELAXED);
}

void overlap_attend(bool is_stress);

/* For a full heap: whether it should grow, because a concurrent cycle is open or has now been started. */
bool overlap_covers_growth(size_t request_bytes);

/* For a heap that cannot grow: frees some memory, or else halts the open cycle. False if none is open. */
bool overlap_make_room(void);

/* Halts the open cycle, if there is one. The first is for a cycle in one pause that is about to begin. */
void overlap_finish(const char *reason);
void overlap_halt(const char *reason);

/* For the steps. */

struct cycle *overlap_begin(struct cycle_order order);
void overlap_note_halt(struct cycle *cycle, struct halt_record halt);
void overlap_end(struct cycle *cycle);

/* Gives the step to the background threads, if there are to be any. */
void overlap_run_in_background(background_step step);
unsigned overlap_thread_limit(void);
