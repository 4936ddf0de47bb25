/* When to collect and when to grow. docs/architecture.md gives the rule and its reasons.
 * Everything needs the collector lock, unless it says otherwise. */
#pragma once

#include "os/compiler.h"

#include <stdbool.h>

enum {
    NEUTRAL_SPACE_DIVISOR = 3,
    DEFAULT_BYTES_PER_FINALIZER = 10000
};

/* A limit of zero is no limit. */
struct sizing_rules {
    size_t user_max_bytes;
    size_t program_max_bytes;
    size_t soft_max_bytes;
    size_t floor_bytes;         /* no cycle starts in a smaller heap, and it never shrinks below this */
    size_t later_floor_bytes;   /* takes its place after the first cycle, if it is set */
    size_t off_heap_from_bytes; /* such requests need no addresses among the blocks */
    size_t least_budget_bytes;  /* between two cycles */
    size_t space_divisor;       /* the budget is in inverse proportion */
    size_t bytes_per_finalizer; /* with less allocation than this for each, cycles come sooner */
    bool frugal;                /* behaves as if over the soft maximum */
    unsigned shrink_patience;   /* cycles for which the heap may be too large; 0 is for ever */
};

INTERNAL struct sizing_rules sizing_rules;

void sizing_init(void);

/* Needs no lock. */
size_t sizing_max_bytes(void);

/* The least of the soft maximum and of what the system has left. */
size_t sizing_soft_max_bytes(void);

/* After a change to a maximum, or to the capacity behind this file's back. */
void sizing_apply_limits(void);

/* Gives back the free memory above the soft maximum. */
void sizing_apply_soft_max(void);

/* Whether the heap may be this large without a cycle, whatever the budget. */
bool sizing_has_paid_for(size_t bytes);

/* What the last global cycle had to mark, and how much may be allocated between it and the next. */
size_t sizing_work_bytes(void);
size_t sizing_budget_bytes(void);

/* What counts against the budget so far, and the size of the tables of links and finalizers. */
size_t sizing_spent_bytes(void);
size_t sizing_weak_table_bytes(void);

bool sizing_budget_is_spent(void);

/* For a heap that is not full. */
bool sizing_weak_tables_want_cycle(void);

/* For a full heap that has no room for `request_bytes`. */
bool sizing_prefers_cycle(size_t request_bytes);

/* Makes room for the request and for what is left of the budget. False if a limit forbids it. */
bool sizing_grow(size_t request_bytes);

/* The same for a thread that cannot get the collector lock, and cannot be stopped. */
bool sizing_grow_unlocked(size_t request_bytes);

/* Grows the heap to this size for good. False if a limit forbids it. */
bool sizing_raise_floor(size_t bytes);

struct cycle_outcome {
    size_t work_bytes;
    size_t unjudged_bytes; /* kept for being new */
    bool requested;        /* by the program */
    bool release;          /* all free memory is to go back */
};

/* With the world stopped: sets the next budget, and may shrink the heap. */
void sizing_after_cycle(struct cycle_outcome outcome);

/* Gives back the memory that the heap has shrunk by. */
void sizing_release_surplus(void);
