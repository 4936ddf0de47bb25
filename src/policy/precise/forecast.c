#include "policy/precise/forecast.h"

#include "heap/heap.h"

enum {
    /* Until it has been measured: small objects, copied to memory that is not in the cache. */
    INITIAL_OLD_NS_PER_MB = 2 * NS_PER_MS,
    /* A cost that has risen is believed at once. One that has fallen is, by this share at each pause. */
    FORGETTING_DIVISOR = 8,
    /* With less than this share of the nursery or of the time, the fixed costs hide those of the work. */
    TELLING_DIVISOR = 4,
};

static struct {
    uint64_t fixed_ns;
    uint64_t young_ns_per_mb;
    uint64_t old_ns_per_mb;
} costs = {.old_ns_per_mb = INITIAL_OLD_NS_PER_MB};

static uint64_t scale(uint64_t value, uint64_t numerator, uint64_t denominator)
{
    return (uint64_t)((unsigned __int128)value * numerator / max_size(denominator, 1));
}

static void learn(uint64_t *cost, uint64_t measured)
{
    *cost = measured >= *cost ? measured : *cost - (*cost - measured) / FORGETTING_DIVISOR;
}

/* One trace does both kinds of work, so its time is shared out as the forecasts were. */
void forecast_learn(const struct cycle *cycle, struct local_work work)
{
    const uint64_t *phase_ns = cycle->record.phase_ns;
    uint64_t trace_ns = phase_ns[PHASE_COPY] + phase_ns[PHASE_WEAK];
    uint64_t expected_old_ns = forecast_old_ns(work.old_bytes);
    uint64_t expected_ns = expected_old_ns + scale(work.young_bytes, costs.young_ns_per_mb, MIB);
    uint64_t old_ns = scale(trace_ns, expected_old_ns, expected_ns);
    /* A thread that is slow to stop now and then is not helped by a smaller nursery. */
    uint64_t fixed_ns = phase_ns[PHASE_STOP] + phase_ns[PHASE_ROOTS];
    costs.fixed_ns += fixed_ns / FORGETTING_DIVISOR - costs.fixed_ns / FORGETTING_DIVISOR;
    if (work.young_bytes >= heap_nursery_bytes() / TELLING_DIVISOR)
        learn(&costs.young_ns_per_mb, scale(trace_ns - old_ns, MIB, work.young_bytes));
    if (work.old_bytes >= MIXED_SPAN_BLOCKS * BLOCK_BYTES && old_ns >= trace_ns / TELLING_DIVISOR)
        learn(&costs.old_ns_per_mb, scale(old_ns, MIB, work.old_bytes));
}

uint64_t forecast_young_ns(size_t young_bytes)
{
    return costs.fixed_ns + scale(young_bytes, costs.young_ns_per_mb, MIB);
}

/* Where the roots alone miss the target, a tiny nursery would only have them read more often. */
size_t forecast_young_bytes(uint64_t ns)
{
    if (!costs.young_ns_per_mb)
        return SIZE_MAX;
    return scale(max_size(excess(ns, costs.fixed_ns), costs.fixed_ns / 2), MIB, costs.young_ns_per_mb);
}

uint64_t forecast_old_ns(size_t old_bytes)
{
    return scale(old_bytes, costs.old_ns_per_mb, MIB);
}

size_t forecast_old_bytes(uint64_t ns)
{
    return scale(ns, MIB, costs.old_ns_per_mb);
}
