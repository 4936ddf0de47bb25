/* One run of the model: what it was asked to do, what it has seen, and how it fails. */
#pragma once

#include <stdint.h>

/* Given as NAME=NUMBER, with hyphens for the underscores. */
#define FOR_EACH_SETTING(X)                                                                                  \
    X(seed, 1)                                                                                               \
    X(threads, 1)                                                                                            \
    X(islands, 1)                                                                                            \
    X(roots, 256)      /* of each island */                                                                  \
    X(visits, 40)      /* by each thread */                                                                  \
    X(steps, 1000)     /* in each visit */                                                                   \
    X(tagging, 0)      /* an enum tagging */                                                                 \
    X(conservative, 0) /* 1 adds conservative ranges and stacks */                                           \
    X(chain, 30)       /* the most objects that one step makes */                                            \
    X(largest_kib, 1200)                                                                                     \
    X(shelves, 0)      /* of each island's depot */                                                          \
    X(calm, 1)         /* global collections are asked for so many times less often */                       \
    X(card_barrier, 0) /* 1 marks cards as generated code would */                                           \
    X(omit, 0)         /* an enum barrier */                                                                 \
    X(min_moved, 0)                                                                                          \
    X(min_cycles, 0)                                                                                         \
    X(may_fail, 0)     /* 1 lets allocations fail */                                                         \
    X(min_failures, 0) /* of allocations, which also lets them */

#define FOR_EACH_TALLY(X)                                                                                    \
    X(born)                                                                                                  \
    X(compared)                                                                                              \
    X(moved) /* objects that were found at a new address, each counted once */                               \
    X(cleared)                                                                                               \
    X(queued)                                                                                                \
    X(exact_audits)                                                                                          \
    X(failures)                                                                                              \
    X(ended_cycles)                                                                                          \
    X(concurrent_cycles)                                                                                     \
    X(halted_cycles)                                                                                         \
    X(overlapping_scavenges)                                                                                 \
    X(old_evacuations) /* partial collections that moved old objects */                                      \
    X(swaps_while_marking)

#define SETTING_MEMBER(name, initial) uint64_t name;
#define TALLY_MEMBER(name) _Atomic uint64_t name;

/* Constant once the threads have started. */
extern struct settings {
    FOR_EACH_SETTING(SETTING_MEMBER)
} settings;

extern struct tallies {
    FOR_EACH_TALLY(TALLY_MEMBER)
} tallies;

void settings_read(int count, char **arguments);
void tallies_print(void);

_Noreturn void fault(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define REQUIRE(condition, ...) ((condition) ? (void)0 : fault(__VA_ARGS__))

/* Zeroed memory outside the collector's heap. */
void *shadow_memory(uint64_t bytes);
