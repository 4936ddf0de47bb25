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
    /* A tenured space of this size cannot grow enough to make up for gaps. */
    NEAR_LIMIT_PERCENT = 75,
    OVERSHOOT_DIVISOR = 8,
};

/* The fullest span that is emptied. */
static const size_t most_live_bytes[] = {
    [COMPACT_SPARSE] = MIXED_SPAN_BYTES / 4 * 3,
    [COMPACT_FULLY] = MIXED_SPAN_BYTES / 16 * 15,
    [COMPACT_EVERYTHING] = MIXED_SPAN_BYTES,
};

static struct {
    size_t unfilled_bytes;
    bool wants_every_gap;
    bool are_useless;
} gaps;

/* Near its limit, a heap whose gaps are mostly too small would collect ever more often for ever less.
 * Using them all is the cheaper cure, and compacting the one for when that has not helped. */
void compaction_review_gaps(const struct cycle *cycle)
{
    size_t limit_bytes = min_size(sizing_max_bytes(), sizing_soft_max_bytes());
    bool is_near_limit = heap_tenured_bytes() > limit_bytes / 100 * NEAR_LIMIT_PERCENT;
    gaps.unfilled_bytes = heap.partial_free_bytes + mixed.skipped_bytes;
    bool is_starved = is_near_limit && !cycle->order.is_requested && cycle->order.cause != CAUSE_STRESS &&
                      gaps.unfilled_bytes > excess(heap.taken_bytes, mixed.skipped_bytes);
    gaps.are_useless = is_starved && gaps.wants_every_gap;
    gaps.wants_every_gap = is_starved || (is_near_limit && gaps.wants_every_gap);
}

bool compaction_wants_every_gap(void)
{
    return gaps.wants_every_gap;
}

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
    if (cause_is_aggressive(cause) || cause_releases(cause) || cause == CAUSE_DUMP || gaps.are_useless)
        return COMPACT_FULLY;
    size_t span_bytes = mixed.spans * MIXED_SPAN_BYTES;
    bool is_cramped = heap_tenured_bytes() > sizing_soft_max_bytes() || cause == CAUSE_PERCOLATE;
    if (cause != CAUSE_EXPLICIT && !is_cramped && gaps.unfilled_bytes < span_bytes / UNFILLED_DIVISOR)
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
    size_t used_bytes = heap_tenured_bytes();
    /* It passes the soft maximum only by a little, and takes more rounds instead. */
    size_t soft_room_bytes =
        max_size(excess(sizing_soft_max_bytes(), used_bytes), used_bytes / OVERSHOOT_DIVISOR);
    size_t room_bytes = min_size(excess(most_blocks * BLOCK_BYTES, used_bytes), soft_room_bytes);
    /* With no empty span, the gaps of the others may still take one span's objects. */
    struct sparse_spans sparse =
        sparse_spans_find(most_live_bytes[compaction], max_size(room_bytes, MIXED_SPAN_BYTES));
    if (compaction == COMPACT_EVERYTHING)
        sparse.is_cut_short = false;
    else if (!gain_bytes(sparse) && !sparse.is_cut_short)
        sparse.count = 0;
    return sparse;
}
