#include "gaps.h"

#include "../harness.h"

#include <stdlib.h>
#include <time.h>

enum {
    /* Several times what a request takes, and a tenth of the shortest quantum. */
    SHORTEST_STALL_NS = 50 * 1000,
    WINDOW_NS = 60 * 1000 * 1000,
    /* A wait ends within 80 µs, so it holds two stalls at most. The request is the third. */
    MOST_STALLS_PER_REQUEST = 3,
};

static uint64_t clock_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

void gaps_start(struct gaps *gaps, size_t most_requests)
{
    *gaps = (struct gaps){
        .request_gaps_ns = require_memory(calloc(most_requests, sizeof(uint64_t))),
        .stalls = require_memory(calloc(most_requests * MOST_STALLS_PER_REQUEST, sizeof(struct stall))),
    };
    gaps->start_ns = gaps->now_ns = clock_ns();
}

static uint64_t read_gap_ns(struct gaps *gaps)
{
    uint64_t before_ns = gaps->now_ns;
    gaps->now_ns = clock_ns();
    uint64_t gap_ns = gaps->now_ns - before_ns;
    if (gap_ns > gaps->request_gaps_ns[gaps->request_count])
        gaps->request_gaps_ns[gaps->request_count] = gap_ns;
    if (gap_ns >= SHORTEST_STALL_NS)
        gaps->stalls[gaps->stall_count++] = (struct stall){before_ns, gaps->now_ns};
    return gap_ns;
}

void gaps_wait_until(struct gaps *gaps, uint64_t due_ns)
{
    while (gaps->now_ns < due_ns) {
        uint64_t gap_ns = read_gap_ns(gaps);
        if (gap_ns < SHORTEST_STALL_NS)
            gaps->idle_ns += gap_ns;
    }
}

void gaps_end_request(struct gaps *gaps)
{
    read_gap_ns(gaps);
    gaps->request_count++;
}

/* Some worst window starts where a stall does. */
static uint64_t most_stalled_ns(const struct stall *stalls, size_t count)
{
    uint64_t most_ns = 0;
    uint64_t sum_ns = 0; /* of the stalls from `first` up to `next` */
    for (size_t first = 0, next = 0; first < count; first++) {
        uint64_t end_ns = stalls[first].start_ns + WINDOW_NS;
        for (; next < count && stalls[next].start_ns < end_ns; next++)
            sum_ns += stalls[next].end_ns - stalls[next].start_ns;
        uint64_t beyond_ns = stalls[next - 1].end_ns > end_ns ? stalls[next - 1].end_ns - end_ns : 0;
        if (sum_ns - beyond_ns > most_ns)
            most_ns = sum_ns - beyond_ns;
        sum_ns -= stalls[first].end_ns - stalls[first].start_ns;
    }
    return most_ns;
}

static int compare_gaps(const void *left, const void *right)
{
    uint64_t left_ns = *(const uint64_t *)left;
    uint64_t right_ns = *(const uint64_t *)right;
    return (left_ns > right_ns) - (left_ns < right_ns);
}

struct gap_summary gaps_finish(struct gaps *gaps)
{
    qsort(gaps->request_gaps_ns, gaps->request_count, sizeof(uint64_t), compare_gaps);
    size_t last = gaps->request_count - 1;
    struct gap_summary summary = {
        .longest_ns = gaps->request_gaps_ns[last],
        .percentile_999_ns = gaps->request_gaps_ns[last - gaps->request_count / 1000],
        .least_share = 1 - (double)most_stalled_ns(gaps->stalls, gaps->stall_count) / WINDOW_NS,
    };
    free(gaps->request_gaps_ns);
    free(gaps->stalls);
    return summary;
}
