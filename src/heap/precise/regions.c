#include "heap/precise/regions.h"

#include "heap/precise/gaps.h"
#include "heap/precise/nursery.h"

enum {
    /* Spans this much alike keep their order, so that neighbours, which refer to each other, share a batch.
     */
    LEVEL_BYTES = 4 * KIB,
    LEVEL_COUNT = MIXED_SPAN_BYTES / LEVEL_BYTES + 1,
    /* Where the candidates are few, they still make so many batches to choose from. */
    FEWEST_BATCHES = 16,
};

struct regions regions;

/* The body may link the span elsewhere. */
#define FOR_EACH_LINKED_SPAN(span, first_block, count)                                                       \
    for (size_t span##_left = (count), span##_next = (first_block); span##_left; span##_left = 0)            \
        for (struct span * (span);                                                                           \
             span##_left && ((span) = &space.spans[span##_next], span##_next = (span)->next_block, true);    \
             span##_left--)

static size_t live_bytes_of(const struct span *span)
{
    return MIXED_SPAN_BYTES - mixed_free_bytes(span);
}

static void add(struct batch *batch, struct span *span)
{
    span->next_block = batch->first_block;
    batch->first_block = (uint32_t)span_block(span);
    batch->spans++;
    batch->live_bytes += live_bytes_of(span);
}

static void count_gaps(const struct span *span, int sign)
{
    if (kept_gaps)
        gaps_count_span(kept_gaps, span, sign);
}

static struct batch measure_sparse(size_t most_span_bytes)
{
    struct batch all = {0};
    FOR_EACH_LINKED_SPAN (span, tenured_source.first_block, tenured_source.count) {
        if (live_bytes_of(span) <= most_span_bytes) {
            all.spans++;
            all.live_bytes += live_bytes_of(span);
        }
    }
    return all;
}

static void take_sparse(struct batch *levels, size_t most_span_bytes)
{
    struct source offered = tenured_source;
    source_clear(&tenured_source);
    FOR_EACH_LINKED_SPAN (span, offered.first_block, offered.count) {
        if (live_bytes_of(span) <= most_span_bytes)
            add(&levels[live_bytes_of(span) / LEVEL_BYTES], span);
        else
            source_offer(&tenured_source, span, false);
    }
}

static void make_batches(const struct batch *levels, size_t most_batch_bytes)
{
    size_t number = 1;
    for (const struct batch *level = levels; level < levels + LEVEL_COUNT; level++) {
        FOR_EACH_LINKED_SPAN (span, level->first_block, level->spans) {
            if (number < BATCH_LIMIT && regions.batches[number].spans &&
                regions.batches[number].live_bytes + live_bytes_of(span) > most_batch_bytes)
                number++;
            if (number == BATCH_LIMIT) {
                source_offer(&tenured_source, span, false);
                continue;
            }
            add(&regions.batches[number], span);
            heap.partial_free_bytes += mixed_free_bytes(span);
            count_gaps(span, 1);
            mixed_set_generation(span, BLOCK_TENURED | number << GENERATION_BITS);
            regions.candidates |= UINT64_C(1) << number;
        }
    }
}

void regions_choose(struct candidate_rules rules)
{
    struct batch levels[LEVEL_COUNT] = {0};
    heap_lock();
    struct batch all = measure_sparse(rules.most_span_bytes);
    if (batch_free_bytes(&all) >= rules.least_gain_bytes) {
        take_sparse(levels, rules.most_span_bytes);
        make_batches(levels, min_size(rules.most_batch_bytes, all.live_bytes / FEWEST_BATCHES));
    }
    heap_unlock();
}

static void withdraw(size_t number, enum generation generation)
{
    const struct batch *batch = &regions.batches[number];
    regions.candidates &= ~(UINT64_C(1) << number);
    heap_lock();
    /* The gaps of a condemned one are free until it is reclaimed. */
    if (generation == BLOCK_TENURED)
        heap.partial_free_bytes -= batch_free_bytes(batch);
    FOR_EACH_LINKED_SPAN (span, batch->first_block, batch->spans) {
        count_gaps(span, -1);
        mixed_set_generation(span, generation);
        if (generation == BLOCK_TENURED)
            source_offer(&tenured_source, span, false);
    }
    heap_unlock();
}

void regions_release(size_t number)
{
    withdraw(number, BLOCK_TENURED);
    regions.batches[number] = (struct batch){0};
}

void regions_condemn(size_t number)
{
    withdraw(number, BLOCK_CONDEMNED);
    regions.condemned |= UINT64_C(1) << number;
}

size_t regions_reclaim(size_t moved_bytes)
{
    size_t freed = 0;
    heap_lock();
    FOR_EACH_BATCH (number, regions.condemned) {
        struct batch *batch = &regions.batches[number];
        heap.partial_free_bytes -= batch_free_bytes(batch);
        FOR_EACH_LINKED_SPAN (span, batch->first_block, batch->spans) {
            if (mixed_sweep_span(span)) {
                span_tenure_in_place(span);
            } else {
                mixed_give_span(span);
                freed++;
            }
        }
        *batch = (struct batch){0};
    }
    regions.condemned = 0;
    /* Moving an object spends none of the budget. */
    heap.taken_bytes = excess(heap.taken_bytes, moved_bytes);
    heap_unlock();
    return freed;
}

void regions_visit_candidates(void (*visit)(const struct span *span, void *context), void *context)
{
    FOR_EACH_BATCH (number, regions.candidates)
        FOR_EACH_LINKED_SPAN (span, regions.batches[number].first_block, regions.batches[number].spans)
            visit(span, context);
}
