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

/* A run's figures are the sums of its parts', and must be equal. */
struct result {
    uint64_t checksum;          /* from what the objects hold */
    uint64_t expected_checksum; /* without reading any object */
};

struct benchmark {
    /* The most that one thread keeps reachable, counted with cell_bytes(). */
    size_t live_bytes;
    /* Indexed by type. */
    const struct layout *layouts;
    unsigned layout_count;
    /* Optional: pointers that the threads share. */
    void *globals;
    size_t globals_bytes;
    /* Does one thread's work. */
    struct result (*work)(struct mutator mutator, const struct worker *worker);
    /* Optional: runs after the last thread has ended, and adds to the checksum. */
    uint64_t (*finish)(void);
};

/* Runs the benchmark as the command line asks, prints its report and returns the exit status. */
int harness_run(const struct benchmark *benchmark, int argument_count, char **arguments);

_Noreturn void harness_fail(const char *reason);

/* What an object takes in a Boehm heap: no header, but one byte more, for pointers past its end, in whole
 * granules. So every collector gets the same heap. */
static inline size_t cell_bytes(size_t object_bytes)
{
    const size_t granule_bytes = 16;
    return ((object_bytes - sizeof(struct header)) / granule_bytes + 1) * granule_bytes;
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

/* 1 + 2 + ... + count */
static inline uint64_t sum_up_to(uint64_t count)
{
    return count * (count + 1) / 2;
}

#endif
