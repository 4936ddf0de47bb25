/* The gaps between a program's readings of its own clock. */
#ifndef BENCH_LATENCY_GAPS_H
#define BENCH_LATENCY_GAPS_H

#include <stddef.h>
#include <stdint.h>

/* A gap so long that all of it counts as taken from the program. */
struct stall {
    uint64_t start_ns;
    uint64_t end_ns;
};

struct gaps {
    uint64_t start_ns;
    uint64_t now_ns; /* the last reading */
    /* Spent waiting for the next request, stalls apart. */
    uint64_t idle_ns;
    /* For each request, the longest gap since the one before it ended. */
    uint64_t *request_gaps_ns;
    size_t request_count;
    struct stall *stalls;
    size_t stall_count;
};

struct gap_summary {
    uint64_t longest_ns;
    uint64_t percentile_999_ns;
    /* Of any window of 60 ms, from 0 to 1. */
    double least_share;
};

/* Takes the first reading. */
void gaps_start(struct gaps *gaps, size_t most_requests);
/* Reads the clock again and again, so that a stop between two requests shows too. */
void gaps_wait_until(struct gaps *gaps, uint64_t due_ns);
void gaps_end_request(struct gaps *gaps);
/* There has been a request. Frees the records. */
struct gap_summary gaps_finish(struct gaps *gaps);

#endif
