#include "heap/precise/sweep.h"

#include "heap/precise/bump.h"
#include "heap/precise/off_heap.h"

#include <string.h>

enum {
    LEVEL_BYTES = KIB,
    LEVEL_COUNT = MIXED_SPAN_BYTES / LEVEL_BYTES + 1,
};

static size_t live_bytes_of(const struct span *span)
{
    return MIXED_SPAN_BYTES - mixed_free_bytes(span);
}

static void offer_if_useful(struct span *span)
{
    if (mixed_free_bytes(span) > (mixed.uses_every_gap ? 0 : MIXED_SPAN_BYTES / LEAST_FREE_DIVISOR))
        source_offer(&tenured_source, span, false);
}

void sweep_settle_mixed(struct span *span, size_t objects, struct survivors *survivors)
{
    if (!objects) {
        mixed_give_span(span);
        return;
    }
    if (mixed_generation(span) != BLOCK_TENURED) {
        FOR_EACH_MARKED_OBJECT (object, span)
            mixed_make_old(object);
        mixed_set_generation(span, BLOCK_TENURED);
        survivors->promoted_bytes += live_bytes_of(span);
    }
    survivors->objects += objects;
    survivors->spans += MIXED_SPAN_BLOCKS;
    survivors->scanned_bytes += live_bytes_of(span);
    offer_if_useful(span);
}

static void count_large(struct survivors *survivors, size_t bytes, bool has_references)
{
    survivors->objects++;
    survivors->pointer_free_objects += !has_references;
    survivors->spans++;
    *(has_references ? &survivors->scanned_bytes : &survivors->pointer_free_bytes) += bytes;
}

void sweep_large(struct span *span, struct survivors *survivors)
{
    uint8_t *mark = mark_of(span_start(span));
    if (*mark) {
        *mark = 0;
        *span_epoch(span) = space.epoch;
        count_large(survivors, span->cell_bytes, span->shape != SHAPE_POINTER_FREE);
        return;
    }
    if (heap_settings.poison)
        memset(span_start(span), POISON_BYTE, span->cell_bytes);
    large_area_give(span_block(span), span_blocks(span));
}

struct survivors sweep_begin(bool thorough)
{
    struct survivors survivors = {0};
    source_clear(&tenured_source);
    mixed.uses_every_gap = thorough;
    mixed.skipped_bytes = 0;
    heap.taken_bytes = 0;
    large_area_surrender(SIZE_MAX);
    off_heap_sweep();
    FOR_EACH_OFF_HEAP_OBJECT (each)
        count_large(&survivors, each->bytes, each->has_references);
    return survivors;
}

struct survivors precise_sweep(bool thorough)
{
    heap_lock();
    struct survivors survivors = sweep_begin(thorough);
    FOR_EACH_SPAN (span) {
        if (span->size_class == SIZE_CLASS_MIXED)
            sweep_settle_mixed(span, mixed_sweep_span(span), &survivors);
        else
            sweep_large(span, &survivors);
    }
    heap_unlock();
    return survivors;
}

static size_t level_of(const struct span *span)
{
    return (live_bytes_of(span) + LEVEL_BYTES - 1) / LEVEL_BYTES;
}

struct sparse_spans sparse_spans_find(size_t most_live_bytes, size_t room_bytes)
{
    size_t counts[LEVEL_COUNT] = {0};
    size_t bytes[LEVEL_COUNT] = {0};
    FOR_EACH_SPAN (span) {
        if (span->size_class == SIZE_CLASS_MIXED) {
            counts[level_of(span)]++;
            bytes[level_of(span)] += live_bytes_of(span);
        }
    }
    struct sparse_spans sparse = {0};
    for (size_t level = 1; level <= most_live_bytes / LEVEL_BYTES && !sparse.is_cut_short; level++) {
        sparse.level = level;
        sparse.count_at_level =
            min_size(counts[level], excess(room_bytes, sparse.live_bytes) / (level * LEVEL_BYTES));
        sparse.is_cut_short = sparse.count_at_level < counts[level];
        sparse.count += sparse.count_at_level;
        sparse.live_bytes += sparse.is_cut_short ? sparse.count_at_level * level * LEVEL_BYTES : bytes[level];
    }
    return sparse;
}

void sparse_spans_condemn(struct sparse_spans sparse)
{
    heap_lock();
    source_clear(&tenured_source);
    FOR_EACH_SPAN (span) {
        if (span->size_class != SIZE_CLASS_MIXED)
            continue;
        bool fills_level = level_of(span) == sparse.level && sparse.count_at_level;
        sparse.count_at_level -= fills_level;
        if (level_of(span) < sparse.level || fills_level)
            mixed_set_generation(span, BLOCK_CONDEMNED);
        else
            offer_if_useful(span);
    }
    heap_unlock();
}

void sweep_forget_marks(void)
{
    FOR_EACH_SPAN (span) {
        uint8_t *marks = mark_of(span_start(span));
        if (span->size_class != SIZE_CLASS_MIXED)
            *marks = 0;
        else if (span->has_marks)
            for (size_t i = 0; i < MIXED_SPAN_MARKS; i++)
                marks[i] &= START_ODD | START_WORDS;
    }
    FOR_EACH_OFF_HEAP_OBJECT (each)
        each->reached = false;
}
