#include "heap/precise/mixed.h"

#include <string.h>

/* Each round of compaction in a full heap frees about twice the room that it had, so with this share held
 * back five rounds reach everything. */
enum {
    HELD_BACK_DIVISOR = 32
};

struct mixed mixed;

void mixed_hold_back_room(void)
{
    size_t tenured_spans = excess(mixed.spans, heap_nursery_bytes() / MIXED_SPAN_BYTES);
    bool holds = mixed.needs_room_to_compact && !mixed.may_use_all;
    block_counts.held_back = holds ? (tenured_spans / HELD_BACK_DIVISOR + 1) * MIXED_SPAN_BLOCKS : 0;
}

void mixed_empty_span(struct span *span)
{
    static uint32_t last_salt;
    span->hash_salt = __atomic_add_fetch(&last_salt, 1, __ATOMIC_RELAXED);
    span->frontier = 0;
    span->indexed_words = 0;
    span->free_cells = MIXED_SPAN_BYTES / WORD_BYTES;
    span->has_marks = false;
}

struct span *mixed_take_span(enum generation generation)
{
    if (mixed.may_grow && !blocks_have_room(MIXED_SPAN_BLOCKS) && blocks_are_allowed(MIXED_SPAN_BLOCKS) &&
        blocks_map(block_counts.used + MIXED_SPAN_BLOCKS - large_area.off_heap_blocks))
        blocks_set_capacity(block_counts.used + MIXED_SPAN_BLOCKS);
    bool zeroed;
    size_t block = blocks_take(MIXED_SPAN_BLOCKS, 1, &zeroed);
    if (!block)
        return NULL;
    struct span *span = &space.spans[block];
    span_format(span, 0, SIZE_CLASS_MIXED, WORD_BYTES, zeroed);
    mixed_empty_span(span);
    mixed_set_generation(span, generation);
    *span_epoch(span) = space.epoch;
    mixed.spans++;
    return span;
}

void mixed_give_span(struct span *span)
{
    mixed_set_generation(span, BLOCK_TENURED);
    blocks_give(span_block(span), MIXED_SPAN_BLOCKS);
    mixed.spans--;
}

static size_t sum_footprints(const uint8_t *marks)
{
    size_t bytes = cpu_sum_bytes(marks, MIXED_SPAN_MARKS, START_WORDS) * WORD_BYTES;
    for (const uint8_t *line = marks; line < marks + MIXED_SPAN_MARKS; line += 64)
        for (uint64_t longer = cpu_matching_bytes(line, START_WORDS, START_WORDS); longer;
             longer &= longer - 1)
            bytes += marked_footprint(line + __builtin_ctzll(longer)) - START_WORDS * WORD_BYTES;
    return bytes;
}

static void poison_gaps(const struct span *span, size_t used_bytes)
{
    char *gap = span_start(span);
    FOR_EACH_MARKED_OBJECT (object, span) {
        memset(gap, POISON_BYTE, (size_t)(object - gap));
        gap = object + marked_footprint(mark_of(object));
    }
    memset(gap, POISON_BYTE, excess(used_bytes, (size_t)(gap - span_start(span))));
}

size_t mixed_sweep_span(struct span *span)
{
    uint8_t *marks = mark_of(span_start(span));
    *span_epoch(span) = space.epoch;
    size_t objects =
        span->has_marks ? cpu_filter_bytes(marks, MIXED_SPAN_MARKS, START_REACHED, START_ODD | START_WORDS, 0)
                        : 0;
    if (heap_settings.poison)
        poison_gaps(span, span->has_marks ? MIXED_SPAN_BYTES : span->frontier);
    if (!objects) {
        mixed_empty_span(span);
        return 0;
    }
    span->frontier = 0;
    span->indexed_words = 0;
    span->free_cells = (uint16_t)((MIXED_SPAN_BYTES - sum_footprints(marks)) / WORD_BYTES);
    return objects;
}
