#include "policy/precise/compaction.h"

#include "heap/precise/mixed.h"
#include "policy/precise/steps.h"
#include "policy/sizing.h"

/* Compacting costs a second trace, which less than this does not repay. */
#define LEAST_GAIN_BYTES (1 * MIB)

enum {
    /* The share of the spans that must be gained when the program has asked for the cycle. */
    REQUESTED_GAIN_DIVISOR = 16,
    /* Otherwise gaps are soon filled, unless this share of the spans has gone unfilled since the last. */
    UNFILLED_DIVISOR = 4,
};

/* The fullest span that is emptied. */
static const size_t most_live_bytes[] = {
    [COMPACT_SPARSE] = MIXED_SPAN_BYTES / 4 * 3,
    [COMPACT_FULLY] = MIXED_SPAN_BYTES / 16 * 15,
    [COMPACT_EVERYTHING] = MIXED_SPAN_BYTES,
};

static size_t gain_bytes(struct sparse_spans sparse)
{
    return sparse.count * MIXED_SPAN_BYTES - round_up(sparse.live_bytes, MIXED_SPAN_BYTES);
}

enum compaction compaction_choose(const struct cycle *cycle)
{
    enum cycle_cause cause = cycle->order.cause;
    if (precise_options.compact == COMPACT_NEVER || cause == CAUSE_EXPLICIT_NO_COMPACTION)
        return COMPACT_NOTHING;
    if (precise_options.compact == COMPACT_ALWAYS)
        return COMPACT_EVERYTHING;
    if (cause_is_aggressive(cause) || cause_releases(cause) || cause == CAUSE_DUMP)
        return COMPACT_FULLY;
    size_t span_bytes = mixed.spans * MIXED_SPAN_BYTES;
    bool is_cramped = heap_tenured_bytes() > sizing_soft_max_bytes() || cause == CAUSE_PERCOLATE;
    if (cause != CAUSE_EXPLICIT && !is_cramped && cycle->unfilled_gap_bytes < span_bytes / UNFILLED_DIVISOR)
        return COMPACT_NOTHING;
    size_t least_bytes = span_bytes / (cause == CAUSE_EXPLICIT ? REQUESTED_GAIN_DIVISOR : UNFILLED_DIVISOR);
    return gain_bytes(sparse_spans_find(most_live_bytes[COMPACT_SPARSE], SIZE_MAX)) >=
                   max_size(least_bytes, LEAST_GAIN_BYTES)
               ? COMPACT_SPARSE
               : COMPACT_NOTHING;
}

struct sparse_spans compaction_find_spans(enum compaction compaction)
{
    /* Where the system has refused memory, only what is mapped can be counted on. */
    size_t most_blocks = block_counts.most_usable;
    if (block_counts.refusals)
        most_blocks = min_size(most_blocks, space.bytes / BLOCK_BYTES + large_area.off_heap_blocks);
    size_t room_bytes = excess(most_blocks, block_counts.used - large_area.free_blocks) * BLOCK_BYTES;
    /* With no empty span, the gaps of the others may still take one span's objects. */
    struct sparse_spans sparse =
        sparse_spans_find(most_live_bytes[compaction], max_size(room_bytes, MIXED_SPAN_BYTES));
    if (compaction == COMPACT_EVERYTHING)
        sparse.is_cut_short = false;
    else if (!gain_bytes(sparse) && !sparse.is_cut_short)
        sparse.count = 0;
    return sparse;
}
