/* What the benchmarks share: arguments, heap size, threads and the report. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include "allocator.h"

#include <stdint.h>

/* One thread's part in a run. */
struct worker {
    unsigned index;
    size_t heap_share_bytes;
};

struct benchmark {
    /* The most that one thread keeps reachable, counted with cell_bytes(). */
    size_t live_bytes;
    /* Does one thread's work and returns its checksum. The run's checksum is the sum of these. */
    uint64_t (*work)(const struct worker *worker);
    /* Optional: runs after the last thread has ended, and adds to the checksum. */
    uint64_t (*finish)(void);
};

/* Runs the benchmark as the command line asks, prints its report and returns the exit status. */
int harness_run(const struct benchmark *benchmark, int argument_count, char **arguments);

_Noreturn void harness_fail(const char *reason);

/* What a request takes in a Boehm heap: one byte more, for pointers past its end, in whole granules. */
static inline size_t cell_bytes(size_t request_bytes)
{
    const size_t granule_bytes = 16;
    return (request_bytes / granule_bytes + 1) * granule_bytes;
}

static inline void *require_memory(void *object)
{
    if (!object)
        harness_fail("out of memory; try a larger heap multiple");
    return object;
}

/* Makes the compiler assume that everything reachable from the object is read and written here. */
static inline void escape(const void *object)
{
    __asm__ volatile("" : : "r"(object) : "memory");
}

/* An FNV-1a step over a whole word: the result depends on every value and on their order. */
static inline uint64_t checksum_add(uint64_t checksum, uint64_t value)
{
    return (checksum ^ value) * UINT64_C(0x100000001b3);
}

#endif
