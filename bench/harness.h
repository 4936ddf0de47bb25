/* What the benchmarks share: arguments, heap size, threads and the report. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include "allocator.h"

#include <stdint.h>

enum {
    /* Boehm grows by whole pages and refuses a step past the maximum. No page size in use is larger. */
    HEAP_STEP_BYTES = 64 * 1024,
    EXIT_USAGE = 2,
};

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

/* For benchmarks with a command line and a report of their own. */
struct mutator harness_attach(void);
void harness_define(struct mutator mutator, const struct layout *layouts, unsigned layout_count);
bool parse_number(const char *text, double least, double most, double *number);
/* A size from the process's status, such as "VmRSS". */
size_t harness_status_bytes(const char *key);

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
        harness_fail("out of memory; try a larger heap");
    return object;
}

/* Makes the compiler assume that everything reachable from the object is read and written here. */
static inline void escape(const void *object)
{
    __asm__ volatile("" : : "r"(object) : "memory");
}

/* A random number for each count: the finalizer of SplitMix64. */
static inline uint64_t scramble(uint64_t count)
{
    uint64_t bits = (count + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* 1 + 2 + ... + count */
static inline uint64_t sum_up_to(uint64_t count)
{
    return count * (count + 1) / 2;
}

#endif
