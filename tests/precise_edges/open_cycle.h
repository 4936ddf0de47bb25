/* For tests of what a program does while a concurrent cycle is open. */
#pragma once

#include "precise/test.h"

#include <stdatomic.h>

#define OPEN_CYCLE_TEST(name, options)                                                                       \
    TEST_BODY(name, "poison,collect-every=16k," options)                                                     \
    UNDER(name, optavgpause)                                                                                 \
    UNDER(name, gencon) UNDER(name, balanced) UNDER(name, metronome) static void name(void)

/* With the first, a run repeats. */
#define ALONE "gc-threads=1"
#define HELPED "gc-threads=2"

enum {
    SHELVES = 256,
    SHELF_PARCELS = 64,
    PARCELS = SHELVES * SHELF_PARCELS,
};

/* What a hook has seen of concurrent cycles. */
extern struct seen {
    atomic_bool is_open;
    atomic_bool is_marking;
    atomic_size_t completed; /* without being halted */
    atomic_size_t halted;
    atomic_size_t pauses; /* of any cycle */
} seen;

/* A root that holds a vector of vectors. They are the only holders of the pairs 0 to PARCELS - 1. */
extern struct vector **shelves;

/* Makes them, all old, and adds the hook. */
void build_shelves(void);
void assert_parcels(void);

/* Changes the places of so many, without a safepoint. One thread at a time. */
void swap_parcels(size_t count);

/* These allocate. The first stops when a new cycle has begun, and the second when none is open. */
void open_cycle(void);
void close_cycle(void);

/* Until one that begins after the call has ended without being halted. */
void complete_cycle(void);

/* Runs the action in one cycle after another, from the start of marking to sweeping, and checks the parcels
 * when each has ended. */
void at_every_stage(void (*action)(void));

bool is_under(const char *policy);
